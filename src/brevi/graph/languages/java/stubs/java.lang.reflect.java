package java.lang.reflect;

interface Type { default String getTypeName() {} }
interface ParameterizedType extends Type { Type[] getActualTypeArguments(); Type getRawType(); Type getOwnerType(); }
interface GenericArrayType extends Type { Type getGenericComponentType(); }
interface WildcardType extends Type { Type[] getUpperBounds(); Type[] getLowerBounds(); }
interface TypeVariable<D> extends Type, AnnotatedElement { Type[] getBounds(); String getName(); }
interface AnnotatedElement { <A> A getAnnotation(Class<A> type); <A> A[] getAnnotationsByType(Class<A> type); }
interface GenericDeclaration extends AnnotatedElement {}
interface Member { String getName(); Class<?> getDeclaringClass(); int getModifiers(); }
class AccessibleObject implements AnnotatedElement {}
abstract class Executable extends AccessibleObject implements Member, GenericDeclaration {
  Class<?>[] getParameterTypes(); Type[] getGenericParameterTypes();
}
final class Constructor<T> extends Executable { T newInstance(Object... arguments); }
final class Method extends Executable { Class<?> getReturnType(); Type getGenericReturnType(); Object invoke(Object... all); }
final class Field extends AccessibleObject implements Member { Class<?> getType(); Type getGenericType(); Object get(Object of); }
class InvocationTargetException extends ReflectiveOperationException {}
