// NSubstitute, whose substitutes have the type that they stand in for.
class Substitute { static T For<T>(params object[] a); static T ForPartsOf<T>(params object[] a); }
class Arg { static T Any<T>(); static T Is<T>(Expression<Predicate<T>> test); }
static class Checking { static T Received<T>(this T substitute, params object[] a);
  static T ReceivedWithAnyArgs<T>(this T substitute, params object[] a);
  static T DidNotReceive<T>(this T substitute, params object[] a);
  static T DidNotReceiveWithAnyArgs<T>(this T substitute, params object[] a); }
