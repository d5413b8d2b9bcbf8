// The part of the JDK that decides where a project's calls go: the types through which its own
// objects pass, and the results that commonly choose between overloads. A type or a member that is
// missing from these files is simply external. A type lists all its supertypes (but for those of
// java.lang.constant and java.lang.invoke), and a class that projects extend lists the methods
// that it implements for them.
package java.lang;

import java.io.Serializable;
import java.lang.reflect.*;
import java.util.Iterator;
import java.util.function.*;

// The primitives, each a subtype of those that it widens to, and arrays.
final class void_ {}
final class boolean_ {}
final class double_ {}
final class float_ extends double_ {}
final class long_ extends float_ {}
final class int_ extends long_ {}
final class char_ extends int_ {}
final class short_ extends int_ {}
final class byte_ extends short_ {}
final class Array_<T> implements Cloneable, Serializable { int length; T[] clone(); Iterator<T> iterator(); }

class Object {
  boolean equals(Object other); int hashCode(); String toString(); Class<?> getClass(); Object clone();
  void notify(); void notifyAll(); void wait(long... time);
}
interface Cloneable {}
interface AutoCloseable { void close(); }
interface Runnable { void run(); }
interface Comparable<T> { int compareTo(T other); }
interface Readable {}
interface Appendable {}
interface Iterable<T> { Iterator<T> iterator(); default void forEach(Consumer<T> action) {} }
interface CharSequence { int length(); char charAt(int index); boolean isEmpty(); }

final class String implements CharSequence, Comparable<String>, Serializable {
  static String valueOf(Object... value); static String format(Object... parts); static String join(Object... parts);
  String substring(int... bounds); String trim(); String strip(); String intern(); String repeat(int count);
  String toLowerCase(Object... locale); String toUpperCase(Object... locale); String concat(String other);
  String replace(Object old, Object fresh); String replaceAll(String old, String fresh);
  String replaceFirst(String old, String fresh); String formatted(Object... parts);
  String[] split(Object... how); char[] toCharArray(); byte[] getBytes(Object... charset);
  int indexOf(Object... what); int lastIndexOf(Object... what); int codePointAt(int index);
  boolean startsWith(Object... what); boolean endsWith(String end); boolean contains(Object part);
  boolean equalsIgnoreCase(String other); boolean matches(String pattern); boolean isBlank();
}
final class StringBuilder implements CharSequence, Appendable, Comparable<StringBuilder>, Serializable {
  StringBuilder append(Object... what); StringBuilder insert(Object... what); String substring(int... bounds);
}
final class StringBuffer implements CharSequence, Appendable, Comparable<StringBuffer>, Serializable {
  StringBuffer append(Object... what);
}

abstract class Number implements Serializable {
  int intValue(); long longValue(); float floatValue(); double doubleValue(); short shortValue(); byte byteValue();
}
final class Integer extends Number implements Comparable<Integer> {
  static int MAX_VALUE, MIN_VALUE, SIZE, BYTES;
  static Integer valueOf(Object... value); static int parseInt(Object... text); static int compare(int a, int b);
  static String toString(int value); static String toHexString(int value);
}
final class Long extends Number implements Comparable<Long> {
  static long MAX_VALUE, MIN_VALUE; static int SIZE, BYTES;
  static Long valueOf(Object... value); static long parseLong(Object... text); static int compare(long a, long b);
  static String toString(long value);
}
final class Double extends Number implements Comparable<Double> {
  static double MAX_VALUE, MIN_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY;
  static Double valueOf(Object value); static double parseDouble(String text); static String toString(double value);
}
final class Float extends Number implements Comparable<Float> {
  static float MAX_VALUE, MIN_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY;
  static Float valueOf(Object value); static float parseFloat(String text); static String toString(float value);
}
final class Short extends Number implements Comparable<Short> {
  static short MAX_VALUE, MIN_VALUE; static Short valueOf(Object value);
}
final class Byte extends Number implements Comparable<Byte> {
  static byte MAX_VALUE, MIN_VALUE; static Byte valueOf(Object value);
}
final class Character implements Comparable<Character>, Serializable {
  static char MAX_VALUE, MIN_VALUE; static Character valueOf(char value); char charValue();
  static String toString(char value);
}
final class Boolean implements Comparable<Boolean>, Serializable {
  static Boolean TRUE, FALSE; static Boolean valueOf(Object value); static boolean parseBoolean(String text);
  boolean booleanValue(); static String toString(boolean value);
}
final class Void {}
final class Math {
  static double E, PI; static int floorMod(int a, int b); static long floorMod(long a, long b); static double exp(double a);
  static int min(int a, int b); static long min(long a, long b); static double min(double a, double b);
  static int max(int a, int b); static long max(long a, long b); static double max(double a, double b);
  static int abs(int a); static long abs(long a); static double abs(double a);
  static long round(double a); static int round(float a); static int toIntExact(long a);
  static double ceil(double a); static double floor(double a); static double pow(double a, double b);
  static double sqrt(double a); static double log(double a); static double random();
}
final class System {
  static java.io.PrintStream out, err; static java.io.InputStream in;
  static long nanoTime(); static long currentTimeMillis(); static int identityHashCode(Object value);
  static String getProperty(String... key); static String lineSeparator();
}

final class Class<T> implements Type, AnnotatedElement, GenericDeclaration, Serializable {
  boolean isInstance(Object value); T cast(Object value); T newInstance(); T[] getEnumConstants(); <U> Class<U> asSubclass(Class<U> type);
  <A> A getAnnotation(Class<A> type); <A> A getDeclaredAnnotation(Class<A> type);
  <A> A[] getAnnotationsByType(Class<A> type);
  Constructor<T> getConstructor(Object... types); Constructor<T> getDeclaredConstructor(Object... types);
  Method getMethod(Object... what); Method getDeclaredMethod(Object... what);
  Method[] getMethods(); Method[] getDeclaredMethods();
  Field getField(String name); Field getDeclaredField(String name); Field[] getFields(); Field[] getDeclaredFields();
  Class<?> getSuperclass(); Class<?> getComponentType(); Class<?>[] getInterfaces(); static Class<?> forName(Object... name);
  Type getGenericSuperclass(); Type[] getGenericInterfaces(); String getName(); String getSimpleName();
}
abstract class Enum<E> implements Comparable<E>, Serializable {
  String name(); int ordinal(); Class<E> getDeclaringClass(); static <T> T valueOf(Class<T> type, String name);
}
class Thread implements Runnable {
  enum State { NEW, RUNNABLE, BLOCKED, WAITING, TIMED_WAITING, TERMINATED }
  static Thread currentThread(); String getName(); State getState(); void run(); void start(); void interrupt(); void join(long... time);
}
class ThreadLocal<T> { T get(); void set(T value); static <S> ThreadLocal<S> withInitial(Supplier<S> first); }

class Throwable implements Serializable { String getMessage(); String getLocalizedMessage(); Throwable getCause(); }
class Error extends Throwable {}
class AssertionError extends Error {}
class Exception extends Throwable {}
class InterruptedException extends Exception {}
class ReflectiveOperationException extends Exception {}
class ClassNotFoundException extends ReflectiveOperationException {}
class IllegalAccessException extends ReflectiveOperationException {}
class InstantiationException extends ReflectiveOperationException {}
class NoSuchMethodException extends ReflectiveOperationException {}
class RuntimeException extends Exception {}
class ClassCastException extends RuntimeException {}
class IllegalArgumentException extends RuntimeException {}
class IllegalStateException extends RuntimeException {}
class IndexOutOfBoundsException extends RuntimeException {}
class NullPointerException extends RuntimeException {}
class NumberFormatException extends IllegalArgumentException {}
class UnsupportedOperationException extends RuntimeException {}
