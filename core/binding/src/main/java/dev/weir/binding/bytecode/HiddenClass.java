package dev.weir.binding.bytecode;

import static dev.weir.binding.bytecode.Bytecode.describe;
import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_STATIC;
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
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Builds and defines a hidden class. Its code refers to objects through static final fields, which
 * the JIT treats as constants, or through instance fields. The class is unloaded with its last
 * instance.
 */
public final class HiddenClass {
  /** Each takes 11 of the 65,535 bytes that the initializer may have. */
  private static final int MAX_CONSTANTS = 5_900;

  /** Each takes 12 of the 65,535 bytes that the constructor may have. */
  private static final int MAX_FIELDS = 5_400;

  private record Constant(String name, ClassDesc type, Object value) {}

  private final MethodHandles.Lookup lookup;
  private final ClassDesc self;
  private final ClassDesc superclass;
  private final List<Constant> constants = new ArrayList<>();
  private final List<ClassDesc> fields = new ArrayList<>();
  private final Map<Class<?>, IdentityHashMap<Object, Constant>> byType = new HashMap<>();

  /** The class joins the package of {@code lookup}. */
  public HiddenClass(MethodHandles.Lookup lookup, String simpleName, Class<?> superclass) {
    this.lookup = lookup;
    this.superclass = describe(superclass);
    this.self = ClassDesc.of(lookup.lookupClass().getPackageName(), simpleName);
  }

  public ClassDesc self() {
    return self;
  }

  /** Returns the code that loads an object. All its uses with the same type share one constant. */
  public Consumer<CodeBuilder> constant(Class<?> type, Object value) {
    Constant constant =
        byType
            .computeIfAbsent(type, _ -> new IdentityHashMap<>())
            .computeIfAbsent(value, _ -> add(type, value));
    return code -> code.getstatic(self, constant.name, constant.type);
  }

  /**
   * Adds an instance field, and returns the code that loads it. {@link #instantiate} takes the
   * values in this order.
   */
  public Consumer<CodeBuilder> field(Class<?> type) {
    int index = fields.size();
    fields.add(describe(type));
    return code -> code.aload(0).getfield(self, "field" + index, fields.get(index));
  }

  public boolean isTooLarge() {
    return constants.size() > MAX_CONSTANTS || fields.size() > MAX_FIELDS;
  }

  /** {@code members} declares the methods, and may still add constants and fields. */
  public byte[] build(Consumer<ClassBuilder> members) {
    ClassHierarchyResolver classes = ClassHierarchyResolver.ofClassLoading(lookup).cached();
    return ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(classes))
        .build(self, members.andThen(this::declareConstants).andThen(this::declareFields));
  }

  /** Loads what {@link #build} has made, and returns its only constructor. */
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

  private void declareConstants(ClassBuilder type) {
    type.withFlags(ACC_FINAL);
    for (Constant constant : constants) {
      type.withField(constant.name, constant.type, ACC_PRIVATE | ACC_STATIC | ACC_FINAL);
    }
    type.withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC, this::setConstants);
  }

  private void declareFields(ClassBuilder type) {
    type.withSuperclass(superclass);
    for (int i = 0; i < fields.size(); i++) {
      type.withField("field" + i, fields.get(i), ACC_PRIVATE | ACC_FINAL);
    }
    type.withMethodBody(
        INIT_NAME, Bytecode.signature(void.class, Object[].class), 0, this::setFields);
  }

  private void setFields(CodeBuilder code) {
    code.aload(0).invokespecial(superclass, INIT_NAME, MTD_void);
    for (int i = 0; i < fields.size(); i++) {
      code.aload(0).aload(1).loadConstant(i).aaload().checkcast(fields.get(i));
      code.putfield(self, "field" + i, fields.get(i));
    }
    code.return_();
  }

  private void setConstants(CodeBuilder code) {
    Bytecode.invoke(code, Bytecode.method(MethodHandles.class, "lookup", count -> count == 0));
    code.loadConstant(DEFAULT_NAME).loadConstant(CD_Object.arrayType());
    Bytecode.invoke(code, Bytecode.method(MethodHandles.class, "classData", count -> count == 3));
    code.checkcast(CD_Object.arrayType());
    for (int i = 0; i < constants.size(); i++) {
      Constant constant = constants.get(i);
      code.dup().loadConstant(i).aaload().checkcast(constant.type);
      code.putstatic(self, constant.name, constant.type);
    }
    code.return_();
  }
}
