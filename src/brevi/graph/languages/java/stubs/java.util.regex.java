package java.util.regex;

final class Pattern implements java.io.Serializable { static Pattern compile(Object... what); Matcher matcher(CharSequence text); }
interface MatchResult { String group(Object... which); int start(Object... which); int end(Object... which); }
final class Matcher implements MatchResult {}
