struct Mutex<T>;
type RwLock<T> = Mutex<T>;

impl<T> Mutex<T> {
    fn new(value: T) -> Self;
    fn lock(self) -> MutexGuard<T>;
    fn read(self) -> MutexGuard<T>;
    fn write(self) -> MutexGuard<T>;
}
