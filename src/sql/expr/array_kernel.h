#pragma once

#include <memory>
#include <string_view>

namespace skep {

class Kernel;

/// The Native that gives an array's element at a literal position, counted from 1, or NULL past its end.
inline constexpr std::string_view kElementPattern = "list_extract($0, $1)";

/// A Kernel that gives arrays, and can give one element for less.
class ArrayKernel {
 public:
  virtual ~ArrayKernel() = default;

  /// Takes the same arguments. Null where it is better to make the whole array.
  virtual std::shared_ptr<const Kernel> Element(size_t position) const = 0;
};

}  // namespace skep
