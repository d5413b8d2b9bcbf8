package java.lang.ref;

abstract class Reference<T> { T get(); }
class WeakReference<T> extends Reference<T> { WeakReference(T value, Object... queue) {} }
class SoftReference<T> extends Reference<T> { SoftReference(T value, Object... queue) {} }
class ReferenceQueue<T> { Reference<T> poll(); }
