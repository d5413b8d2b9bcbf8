package java.util.concurrent.atomic;

import java.io.Serializable;
import java.util.function.*;

class AtomicReference<V> implements Serializable {
  AtomicReference(V first) {}
  V get(); void set(V next); V getAndSet(V next); V getAndUpdate(UnaryOperator<V> change); V updateAndGet(UnaryOperator<V> change);
}
class AtomicReferenceArray<E> implements Serializable { E get(int index); E getAndSet(int index, E next); int length(); }
class AtomicBoolean implements Serializable { boolean get(); }
class AtomicInteger extends Number { int get(); int incrementAndGet(); int getAndIncrement(); int decrementAndGet(); int addAndGet(int more); }
class AtomicLong extends Number { long get(); long incrementAndGet(); long getAndIncrement(); long decrementAndGet(); long addAndGet(long more); }
class LongAdder extends Number { long sum(); }
