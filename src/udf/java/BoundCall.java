package skep.udf;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.udf.generic.*;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredJavaObject;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** One call in a statement, with an instance of the user's class for each lane that has run it. */
final class BoundCall {
  final Class<?> function;
  private final String name;
  private final ObjectInspector[] parameters;
  private final boolean[] isConstant;
  private final Object[] constants;
  private final Instance[] instances;
  /** A simple function's `evaluate`, if it takes the arguments as they are and so needs none of Hive's bridge. */
  private Method direct;

  /** Reads the arguments of a request to bind. */
  BoundCall(String name, Class<?> function, Message message, int lanes) throws Exception {
    this.name = name;
    this.function = function;
    parameters = new ObjectInspector[message.number()];
    isConstant = new boolean[parameters.length];
    constants = new Object[parameters.length];
    instances = new Instance[lanes];
    for (int i = 0; i < parameters.length; i++) {
      parameters[i] = TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(
          TypeInfoUtils.getTypeInfoFromTypeString(message.text()));
      isConstant[i] = message.number() != 0;
      if (!isConstant[i]) continue;
      constants[i] = Columns.read(message, parameters[i], 1).apply(0);
      parameters[i] = ObjectInspectorUtils.getConstantObjectInspector(parameters[i], constants[i]);
    }
    if (UDF.class.isAssignableFrom(function)) unwrapPlainParameters();
  }

  /** Where `evaluate` takes a String or a number, making that directly saves Hive converting a writable. */
  private void unwrapPlainParameters() throws Exception {
    List<TypeInfo> types = new ArrayList<>();
    for (ObjectInspector parameter : parameters) types.add(TypeInfoUtils.getTypeInfoFromObjectInspector(parameter));
    Method evaluate = ((UDF) construct()).getResolver().getEvalMethod(types);
    Class<?>[] wanted = evaluate.getParameterTypes();
    int fitting = 0;
    for (int i = 0; i < Math.min(wanted.length, parameters.length); i++) {
      if (!(parameters[i] instanceof PrimitiveObjectInspector)) continue;
      PrimitiveObjectInspector writable = (PrimitiveObjectInspector) parameters[i];
      if (wanted[i] == writable.getPrimitiveWritableClass()) fitting++;
      Class<?> plain = writable.getJavaPrimitiveClass();
      if (!plain.getName().startsWith("java.lang.") || plain != MethodType.methodType(wanted[i]).wrap().returnType())
        continue;
      if (constants[i] != null) constants[i] = writable.getPrimitiveJavaObject(constants[i]);
      parameters[i] = PrimitiveObjectInspectorFactory.getPrimitiveJavaObjectInspector(writable.getTypeInfo());
      if (!wanted[i].isPrimitive()) fitting++; // The bridge says more about a NULL for one that is.
    }
    if (fitting != wanted.length || fitting != parameters.length) return;
    direct = evaluate;
    direct.setAccessible(true);
  }

  Instance on(int lane) throws Exception {
    if (instances[lane] == null) instances[lane] = new Instance();
    return instances[lane];
  }

  /** Gives the rows that a table function has left. */
  void closeTable(int lane, Message message) throws Exception {
    Instance instance = on(lane);
    instances[lane] = null;
    instance.results.clear();
    instance.table.close();
    instance.results.endRow(false);
    instance.results.write(message);
  }

  void close() throws Exception {
    for (Instance instance : instances) {
      if (instance != null && instance.scalar != null) instance.scalar.close();
    }
  }

  private Object construct() throws ReflectiveOperationException {
    Constructor<?> constructor = function.getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }

  private GenericUDAFEvaluator newEvaluator() throws Exception {
    Object made = construct();
    GenericUDAFResolver resolver =
        made instanceof UDAF ? new GenericUDAFBridge((UDAF) made) : (GenericUDAFResolver) made;
    GenericUDAFParameterInfo call = new SimpleGenericUDAFParameterInfo(parameters, false, false, false);
    return resolver instanceof GenericUDAFResolver2 ? ((GenericUDAFResolver2) resolver).getEvaluator(call)
                                                    : resolver.getEvaluator(call.getParameters());
  }

  final class Instance {
    final ObjectInspector resultType;
    private final Columns.Builder results;
    private final Object receiver = direct == null ? null : construct();
    private GenericUDF scalar;
    private GenericUDTF table;
    private Aggregation aggregation;

    Instance() throws Exception {
      if (GenericUDTF.class.isAssignableFrom(function)) {
        table = (GenericUDTF) construct();
        List<String> names = new ArrayList<>();
        for (int i = 0; i < parameters.length; i++) names.add("_col" + i);
        resultType =
            table.initialize(ObjectInspectorFactory.getStandardStructObjectInspector(names, Arrays.asList(parameters)));
      } else if (UDF.class.isAssignableFrom(function) || GenericUDF.class.isAssignableFrom(function)) {
        boolean isSimple = UDF.class.isAssignableFrom(function);
        scalar = isSimple ? new GenericUDFBridge(name, false, function.getName()) : (GenericUDF) construct();
        resultType = scalar.initialize(parameters.clone());
      } else {
        aggregation = new Aggregation(BoundCall.this::newEvaluator, parameters);
        resultType = aggregation.resultType;
      }
      results = new Columns.Builder(
          table == null ? resultType : ObjectInspectorFactory.getStandardListObjectInspector(resultType));
      if (table != null) table.setCollector(results.elements()::add);
    }

    void run(Message message) throws Exception {
      int rows = message.number();
      List<IntFunction<Object>> columns = readArguments(message, rows);
      Object[] args = new Object[parameters.length];
      DeferredObject[] deferred = new DeferredObject[parameters.length];
      boolean isResultConstant = resultType instanceof ConstantObjectInspector;
      results.clear();
      for (int row = 0; row < rows; row++) {
        fill(args, columns, row);
        if (table != null) {
          table.process(args);
          results.endRow(false);
        } else if (direct != null) {
          results.add(direct.invoke(receiver, args));
        } else if (isResultConstant) {
          results.add(((ConstantObjectInspector) resultType).getWritableConstantValue());
        } else {
          for (int i = 0; i < args.length; i++) deferred[i] = new DeferredJavaObject(args[i]);
          results.add(scalar.evaluate(deferred));
        }
      }
      results.write(message);
    }

    void aggregate(Worker.Request request, Message message) throws Exception {
      for (int group : message.groups()) aggregation.forget(group);
      int[] groups = message.groups();
      if (request == Worker.Request.ADD) {
        List<IntFunction<Object>> columns = readArguments(message, groups.length);
        Object[] args = new Object[parameters.length];
        for (int row = 0; row < groups.length; row++) aggregation.add(groups[row], fill(args, columns, row));
      } else if (request == Worker.Request.MERGE) {
        int[] sources = message.groups();
        for (int i = 0; i < groups.length; i++) aggregation.merge(groups[i], sources[i]);
      } else {
        results.clear();
        for (int group : groups) results.add(aggregation.finish(group));
        results.write(message);
      }
    }

    private List<IntFunction<Object>> readArguments(Message message, int rows) {
      List<IntFunction<Object>> columns = new ArrayList<>();
      for (int i = 0; i < parameters.length; i++)
        columns.add(isConstant[i] ? null : Columns.read(message, parameters[i], rows));
      return columns;
    }

    private Object[] fill(Object[] args, List<IntFunction<Object>> columns, int row) {
      for (int i = 0; i < args.length; i++) args[i] = isConstant[i] ? constants[i] : columns.get(i).apply(row);
      return args;
    }
  }
}
