#pragma once

#include <functional>
#include <tuple>
#include <utility>

#include "udf_columns.h"
#include "udf_context.h"

/// Functions for skep in C++17. Nothing needs linking. An exception that a function throws fails the statement.
///
///   int64_t Twice(int64_t number) { return 2 * number; }
///   SKEP_EXPORT(twice, skep::sdk::Simple<Twice>("Twice the number."))
#define SKEP_EXPORT(name, ...)                                                              \
  extern "C" __attribute__((visibility("default"))) const SkepFunction* skep_udf_##name() { \
    static const SkepFunction function = __VA_ARGS__;                                       \
    return &function;                                                                       \
  }

namespace skep::sdk {

using Arguments = std::vector<Column>;

/// One use of a function in a statement, for the constructor of a generic or table function.
struct Call {
  Context context;
  /// They have their types. Only a constant has a value, in row 0.
  Arguments args;

  /// The constructor sets this, as in SQL: "map<string,int>". A table function's is a struct of its columns.
  std::string result_type;
  /// It may set a type for each argument. skep then casts them as for a built-in, and constructs the function again.
  std::vector<std::string> parameter_types;
};

namespace detail {

template <typename Work>
const char* Guard(Work work) noexcept {
  thread_local std::string message;
  try {
    work();
    return nullptr;
  } catch (const std::exception& error) {
    message = error.what();
  } catch (...) {
    message = "It threw something that is not a std::exception";
  }
  return message.c_str();
}

/// A user's object, with what the C interface needs round it.
template <typename Object>
struct Instance {
  Instance(const SkepContext& context, const SkepColumn* args, size_t count)
      : call{Context(context), Arguments(args, args + count), {}, {}}, object(call) {
    for (const std::string& type : call.parameter_types) parameter_types.push_back(type.c_str());
    if (!parameter_types.empty() && parameter_types.size() != count) {
      throw std::invalid_argument("It takes " + std::to_string(parameter_types.size()) + " arguments, not " +
                                  std::to_string(count));
    }
  }

  static Instance& Of(void* state) { return *static_cast<Instance*>(state); }

  const Arguments& With(const SkepColumn* args) {
    for (size_t i = 0; i < call.args.size(); ++i) call.args[i] = Column(args[i]);
    return call.args;
  }

  template <typename Fill>
  const char* Produce(size_t rows, SkepColumn* out, Fill fill) {
    return Guard([&] {
      output ? output->Clear() : void(output.emplace(*out->type));
      fill(*output);
      *out = output->Export(rows);
    });
  }

  Call call;
  Object object;
  std::vector<const char*> parameter_types;
  std::optional<Output> output;
};

template <typename Object>
SkepFunction Declare(SkepFunctionKind kind, const char* help, uint32_t flags) {
  SkepFunction function{};
  function.abi_version = SKEP_UDF_ABI_VERSION;
  function.kind = kind;
  function.flags = flags;
  function.help = help;
  function.open = [](const SkepContext* context, const SkepColumn* args, size_t count, SkepInstance* out) {
    return Guard([&] {
      auto* made = new Instance<Object>(*context, args, count);
      *out = {made, made->call.result_type.c_str(),
              made->parameter_types.empty() ? nullptr : made->parameter_types.data()};
    });
  };
  function.close = [](void* state) { delete static_cast<Instance<Object>*>(state); };
  return function;
}

/// C++ parameters as SQL's.
template <typename... Types>
struct Parameters {
  static void Declare(Call& call) {
    if (sizeof...(Types) == 0 && !call.args.empty()) throw std::invalid_argument("It takes no arguments");
    call.parameter_types = {SqlType<Types>()...};
  }

  /// False, without calling, if the row has a NULL for a parameter that is not a std::optional.
  template <typename Work>
  static bool Apply(const Context&, const Arguments& args, size_t row, Work work) {
    return Apply(args, row, work, std::index_sequence_for<Types...>());
  }

  template <typename Work, size_t... I>
  static bool Apply([[maybe_unused]] const Arguments& args, [[maybe_unused]] size_t row, Work work,
                    std::index_sequence<I...>) {
    if ((... || (!kIsOptional<Types> && args[I].IsNull(row)))) return false;
    work(args[I].template Get<Types>(row)...);
    return true;
  }
};

template <typename... Types>
struct Parameters<Context, Types...> : Parameters<Types...> {
  template <typename Work>
  static bool Apply(const Context& context, const Arguments& args, size_t row, Work work) {
    return Parameters<Types...>::Apply(context, args, row,
                                       [&](auto&&... values) { work(context, std::move(values)...); });
  }
};

template <typename Result, typename... Types>
std::pair<std::decay_t<Result>, Parameters<std::decay_t<Types>...>> SignatureOf(Result (*)(Types...));
template <typename... Types>
std::pair<std::string, Parameters<std::decay_t<Types>...>> SignatureOf(void (*)(std::string&, Types...));
template <typename Class, typename... Types>
Parameters<std::decay_t<Types>...> ParametersOf(void (Class::*)(Types...));

template <auto kFunction>
class SimpleFunction {
 public:
  explicit SimpleFunction(Call& call) : context_(call.context) {
    Signature::second_type::Declare(call);
    call.result_type = SqlType<typename Signature::first_type>();
  }

  void Run(const Arguments& args, size_t rows, Output& out) const {
    [[maybe_unused]] std::string text;
    const auto append = [&](auto&&... values) {
      if constexpr (std::is_invocable_v<decltype(kFunction), decltype(std::move(values))...>) {
        out.Append(kFunction(std::move(values)...));
      } else {
        text.clear();
        kFunction(text, std::move(values)...);
        out.Append(text);
      }
    };
    for (size_t row = 0; row < rows; ++row) {
      if (!Signature::second_type::Apply(context_, args, row, append)) out.AppendNull();
    }
  }

 private:
  using Signature = decltype(SignatureOf(kFunction));

  Context context_;
};

template <typename State>
class Groups {
 public:
  explicit Groups(Call& call) : context_(call.context) {
    AddParameters::Declare(call);
    call.result_type = SqlType<std::decay_t<decltype(std::declval<const State&>().Finish())>>();
  }

  State& operator[](size_t group) {
    if (group >= states_.size()) states_.resize(group + 1);
    if (!states_[group]) states_[group] = std::make_unique<State>();
    return *states_[group];
  }

  void Add(size_t group, const Arguments& args, size_t row) {
    AddParameters::Apply(context_, args, row, [&](auto&&... values) { (*this)[group].Add(std::move(values)...); });
  }

  void Forget(size_t group) {
    if (group < states_.size()) states_[group].reset();
  }

 private:
  using AddParameters = decltype(ParametersOf(&State::Add));

  Context context_;
  std::vector<std::unique_ptr<State>> states_;
};

template <typename Object, typename = void>
inline constexpr bool kHasEnd = false;
template <typename Object>
inline constexpr bool kHasEnd<Object, std::void_t<decltype(&Object::End)>> = true;

}  // namespace detail

/// A class with a constructor that takes `Call&`, and `void Run(const Arguments&, size_t rows, Output&)`, which
/// appends a value for each row.
template <typename Object>
SkepFunction Generic(const char* help, uint32_t flags = 0) {
  SkepFunction function = detail::Declare<Object>(SKEP_SCALAR, help, flags);
  function.run = [](void* state, const SkepColumn* args, size_t rows, SkepColumn* out) {
    auto& self = detail::Instance<Object>::Of(state);
    return self.Produce(rows, out, [&](Output& output) { self.object.Run(self.With(args), rows, output); });
  };
  return function;
}

/// A plain function, whose first parameter may be a `const Context&`. A NULL argument gives NULL, unless its parameter
/// is a std::optional. One that returns void writes a string result to a `std::string&` before those, which is empty
/// and keeps its memory from row to row.
template <auto kFunction>
SkepFunction Simple(const char* help, uint32_t flags = 0) {
  return Generic<detail::SimpleFunction<kFunction>>(help, flags);
}

/// The state of one group: a class with `void Add(...)`, whose parameters are as Simple's, `void Merge(const State&)`
/// and `Result Finish() const`.
template <typename State>
SkepFunction Aggregate(const char* help) {
  using Instance = detail::Instance<detail::Groups<State>>;
  SkepFunction function = detail::Declare<detail::Groups<State>>(SKEP_AGGREGATE, help, 0);
  function.add = [](void* state, const int32_t* groups, const SkepColumn* args, size_t rows) {
    return detail::Guard([&] {
      const Arguments& columns = Instance::Of(state).With(args);
      for (size_t row = 0; row < rows; ++row) Instance::Of(state).object.Add(groups[row], columns, row);
    });
  };
  function.merge = [](void* state, const int32_t* targets, const int32_t* sources, size_t count) {
    return detail::Guard([&] {
      auto& groups = Instance::Of(state).object;
      for (size_t i = 0; i < count; ++i) groups[targets[i]].Merge(std::as_const(groups[sources[i]]));
    });
  };
  function.finish = [](void* state, const int32_t* groups, size_t count, SkepColumn* out) {
    Instance& self = Instance::Of(state);
    return self.Produce(count, out, [&](Output& output) {
      for (size_t i = 0; i < count; ++i) output.Append(std::as_const(self.object[groups[i]]).Finish());
    });
  };
  function.forget = [](void* state, const int32_t* groups, size_t count) {
    for (size_t i = 0; i < count; ++i) Instance::Of(state).object.Forget(groups[i]);
  };
  return function;
}

/// A class with a constructor that takes `Call&`, and `void Run(const Arguments&, size_t row, Output&)`, which appends
/// any number of rows for that one. `void End(Output&)`, if it has that, appends more after the last.
template <typename Object>
SkepFunction Table(const char* help) {
  SkepFunction function = detail::Declare<Object>(SKEP_TABLE, help, 0);
  function.run = [](void* state, const SkepColumn* args, size_t rows, SkepColumn* out) {
    auto& self = detail::Instance<Object>::Of(state);
    return self.Produce(rows, out, [&](Output& lists) {
      const Arguments& columns = self.With(args);
      for (size_t row = 0; row < rows; ++row) {
        self.object.Run(columns, row, lists.child(0));
        lists.FinishRow();
      }
    });
  };
  function.end = [](void* state, SkepColumn* out) {
    auto& self = detail::Instance<Object>::Of(state);
    return self.Produce(1, out, [&](Output& lists) {
      if constexpr (detail::kHasEnd<Object>) self.object.End(lists.child(0));
      lists.FinishRow();
    });
  };
  return function;
}

}  // namespace skep::sdk
