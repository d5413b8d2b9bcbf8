// Moq, whose lambdas name the methods of what is mocked.
class Mock { static T Of<T>(params object[] a); static Mock<T> Get<T>(T mocked); }
class Mock<T> : Mock { T Object; ISetup Setup(Expression<Action<T>> call);
  ISetup SetupSequence(Expression<Action<T>> call);
  void Verify(Expression<Action<T>> call, params object[] a); }
class It { static T IsAny<T>(); static T Is<T>(Expression<Func<T, bool>> test); }
