package java.time;

import java.io.Serializable;
import java.time.temporal.*;

final class Duration implements TemporalAmount, Comparable<Duration>, Serializable {
  static Duration ZERO; static Duration of(long count, Object unit); static Duration between(Object from, Object to);
  static Duration ofNanos(long count); static Duration ofMillis(long count); static Duration ofSeconds(long... count);
  static Duration ofMinutes(long count); static Duration ofHours(long count); static Duration ofDays(long count);
  Duration plus(Object... more); Duration minus(Object... less); Duration multipliedBy(long factor);
  Duration dividedBy(long divisor); Duration negated(); long toNanos(); long toMillis(); long toSeconds(); long getSeconds();
}
