struct Mutex<T>;
type RwLock<T> = Mutex<T>;

impl<T> Mutex<T> {
    fn new(value: T) -> Self;
    fn lock(self) -> impl Future<Output = MutexGuard<T>>;
    fn read(self) -> impl Future<Output = MutexGuard<T>>;
    fn write(self) -> impl Future<Output = MutexGuard<T>>;
}
