type Class<T> = new (...all: any[]) => T
export class TestingModule {
  get<T>(token: Class<T>, options?): T
  resolve<T>(token: Class<T>, context?): Promise<T>
}
export class Test {
  static createTestingModule(metadata): { compile(): Promise<TestingModule> }
}
