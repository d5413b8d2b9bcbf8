package java.math;

class BigInteger extends Number implements Comparable<BigInteger> {
  static BigInteger ZERO, ONE, TEN; static BigInteger valueOf(long value);
}
class BigDecimal extends Number implements Comparable<BigDecimal> {
  static BigDecimal ZERO, ONE, TEN; static BigDecimal valueOf(Object... value); BigDecimal negate();
  BigDecimal add(Object... more); BigDecimal subtract(Object... less); BigDecimal multiply(Object... by); BigDecimal divide(Object... by);
}
