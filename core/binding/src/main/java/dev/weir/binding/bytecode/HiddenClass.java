package dev.weir.binding.bytecode;

import static dev.weir.binding.bytecode.Bytecode.describe;
import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.weir.api.error.Errors;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds and defines a hidden class. Its code refers to objects through static final fields, which
 * the JIT treats as constants, or through instance fields. The class is unloaded with its last
 * instance.
 */
public class HiddenClass {
  /** Each takes 11 of the 65,535 bytes that the initializer may have. */
  private static final int MAX_CONSTANTS = 5_900;

  /** Each takes 12 of the 65,535 bytes that the constructor may have. */
  private static final int MAX_FIELDS = 5_400;

  /** The most methods that fit in the constant pool together with the constants. */
  private static final int MAX_METHODS = 5_400;

  private record MethodBody(String name, MethodTypeDesc type, int flags, Code code) {
    void addTo(ClassBuilder owner) {
      owner.withMethodBody(name, type, flags, code::emit);
    }
  }

  private record Constant(String name, ClassDesc type, Object value) {}

  private final MethodHandles.Lookup lookup;
  private final ClassDesc self;
  private final Class<?> supertype;
  private final List<MethodBody> methods = new ArrayList<>();
  private final List<Constant> constants = new ArrayList<>();
  private final List<ClassDesc> fields = new ArrayList<>();
  private final Map<Class<?>, IdentityHashMap<Object, Constant>> byType = new HashMap<>();
  private @Nullable ClassBuilder declaring;

  /** The class joins the package of {@code lookup}, and extends or implements {@code supertype}. */
  public HiddenClass(MethodHandles.Lookup lookup, Class<?> supertype) {
    this.lookup = lookup;
    this.supertype = supertype;
    this.self =
        ClassDesc.of(
            lookup.lookupClass().getPackageName(), "Generated" + supertype.getSimpleName());
  }

  public ClassDesc self() {
    return self;
  }

  /** Returns the code that loads an object. All its uses with the same type share one constant. */
  public Code constant(Class<?> type, Object value) {
    Constant constant =
        byType
            .computeIfAbsent(type, _ -> new IdentityHashMap<>())
            .computeIfAbsent(value, _ -> add(type, value));
    return code -> code.getstatic(self, constant.name, constant.type);
  }

  /** Calls a method handle, which becomes a constant. */
  public Code invoke(MethodHandle handle, Code arguments) {
    MethodTypeDesc type = handle.type().describeConstable().orElseThrow();
    return Code.of(
        constant(MethodHandle.class, handle),
        arguments,
        code -> code.invokevirtual(CD_MethodHandle, "invokeExact", type));
  }

  /** Adds an instance field, and returns the code that loads it. */
  public Code field(Class<?> type) {
    int index = fields.size();
    fields.add(describe(type));
    return code -> code.aload(0).getfield(self, "field" + index, fields.get(index));
  }

  /**
   * Adds a method that returns what {@code body} leaves on the stack. If another method is being
   * emitted, the body is emitted at once.
   */
  public void method(String name, int flags, Code body, Class<?> result, Class<?>... parameters) {
    Code returning = Code.of(body, code -> code.return_(TypeKind.from(result)));
    MethodBody method =
        new MethodBody(name, Bytecode.signature(result, parameters), flags, returning);
    if (declaring == null) {
      methods.add(method);
    } else {
      method.addTo(declaring);
    }
  }

  public void publicMethod(String name, Code body, Class<?> result, Class<?>... parameters) {
    method(name, ACC_PUBLIC, body, result, parameters);
  }

  public boolean isTooLarge() {
    return constants.size() > MAX_CONSTANTS
        || fields.size() > MAX_FIELDS
        || methods.size() > MAX_METHODS;
  }

  public byte[] bytes() {
    ClassHierarchyResolver classes = ClassHierarchyResolver.ofClassLoading(lookup).cached();
    return ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(classes))
        .build(self, this::declare);
  }

  /** Loads the class, and returns its only constructor. */
  public Constructor<?> define() {
    return define(bytes());
  }

  /** The same, given the result of {@link #bytes()}. */
  public Constructor<?> define(byte[] bytes) {
    Object[] data = constants.stream().map(Constant::value).toArray();
    try {
      Class<?> defined = lookup.defineHiddenClassWithClassData(bytes, data, true).lookupClass();
      Constructor<?> constructor = defined.getDeclaredConstructors()[0];
      constructor.setAccessible(true);
      return constructor;
    } catch (IllegalAccessException impossible) {
      throw Errors.INTERNAL_FAILURE.causedBy(impossible);
    }
  }

  /** {@code fieldValues} are in the order of the calls of {@link #field}. */
  public static Object instantiate(Constructor<?> constructor, List<?> fieldValues) {
    try {
      return constructor.newInstance((Object) fieldValues.toArray());
    } catch (ReflectiveOperationException impossible) {
      throw Errors.INTERNAL_FAILURE.causedBy(impossible);
    }
  }

  private Constant add(Class<?> type, Object value) {
    constants.add(new Constant("constant" + constants.size(), describe(type), value));
    return constants.getLast();
  }

  /** The methods come first, since emitting them may still add constants, fields and methods. */
  private void declare(ClassBuilder type) {
    ClassDesc superclass = describe(supertype.isInterface() ? Object.class : supertype);
    type.withFlags(ACC_FINAL).withSuperclass(superclass);
    if (supertype.isInterface()) {
      type.withInterfaceSymbols(describe(supertype));
    }
    declaring = type;
    methods.forEach(each -> each.addTo(type));
    declaring = null;
    constants.forEach(
        each -> type.withField(each.name, each.type, ACC_PRIVATE | ACC_STATIC | ACC_FINAL));
    for (int i = 0; i < fields.size(); i++) {
      type.withField("field" + i, fields.get(i), ACC_PRIVATE | ACC_FINAL);
    }
    type.withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC, this::setConstants);
    type.withMethodBody(
        INIT_NAME,
        Bytecode.signature(void.class, Object[].class),
        0,
        code -> setFields(code.aload(0).invokespecial(superclass, INIT_NAME, MTD_void)));
  }

  private void setFields(CodeBuilder code) {
    for (int i = 0; i < fields.size(); i++) {
      code.aload(0).aload(1).loadConstant(i).aaload().checkcast(fields.get(i));
      code.putfield(self, "field" + i, fields.get(i));
    }
    code.return_();
  }

  private void setConstants(CodeBuilder code) {
    Code.call(MethodHandles.class, "lookup", 0).emit(code);
    code.loadConstant(DEFAULT_NAME).loadConstant(CD_Object.arrayType());
    Code.call(MethodHandles.class, "classData", 3).emit(code);
    code.checkcast(CD_Object.arrayType());
    for (int i = 0; i < constants.size(); i++) {
      Constant constant = constants.get(i);
      code.dup().loadConstant(i).aaload().checkcast(constant.type);
      code.putstatic(self, constant.name, constant.type);
    }
    code.return_();
  }
}
