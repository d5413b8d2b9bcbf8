// What the graph needs to know of Rust's library: how types pass through it.
//
// References are left out, since the resolver does not tell them from what they refer to. There are
// no modules: `io::Result` is `io_Result`. One `Iter` stands for every iterator. Other crates are
// described in the same way, in frameworks/stubs/rust.

// Traits

trait Fn<Arguments, Output> {}

trait Deref {
    type Target;
    fn deref(self) -> Self::Target;
}

trait DerefMut: Deref {
    fn deref_mut(self) -> Self::Target;
}

trait Future {
    type Output;
}

trait Clone {
    fn clone(self) -> Self;
}

trait Default {
    fn default() -> Self;
}

trait From<T> {
    fn from(value: T) -> Self;
}

trait TryFrom<T> {
    fn try_from(value: T) -> Result<Self, _>;
}

trait FromStr {
    fn from_str(text: str) -> Result<Self, _>;
}

trait FromIterator<T> {
    fn from_iter(items: _) -> Self;
}

trait Into<T> {
    fn into(self) -> T;
}

trait TryInto<T> {
    fn try_into(self) -> Result<T, _>;
}

trait AsRef<T> {
    fn as_ref(self) -> T;
}

trait AsMut<T> {
    fn as_mut(self) -> T;
}

trait Borrow<T> {
    fn borrow(self) -> T;
}

trait Any {
    fn downcast_ref<T>(self) -> Option<T>;
    fn downcast_mut<T>(self) -> Option<T>;
}

// What derives and blanket impls give to nearly every type.

trait Usual {
    fn clone(self) -> Self;
    fn to_owned(self) -> Self;
    fn to_string(self) -> String;
    fn into(self) -> _;
    fn try_into(self) -> _;
    fn default() -> Self;
    fn parse() -> Self;
    fn new() -> Self;
    fn from(value: _) -> Self;
    fn parse_from(value: _) -> Self;
    fn try_from(value: _) -> Result<Self, _>;
    fn from_str(value: _) -> Result<Self, _>;
}

impl<T> Usual for T {}

// Iterators

trait IntoIterator {
    type Item;
    fn into_iter(self) -> Iter<Self::Item>;
}

trait Iterator {
    type Item;
    fn next(self) -> Option<Self::Item>;
    fn next_back(self) -> Option<Self::Item>;
    fn last(self) -> Option<Self::Item>;
    fn min(self) -> Option<Self::Item>;
    fn max(self) -> Option<Self::Item>;
    fn peek(self) -> Option<Self::Item>;
    fn peek_mut(self) -> Option<Self::Item>;
    fn nth(self, n: usize) -> Option<Self::Item>;
    fn nth_back(self, n: usize) -> Option<Self::Item>;
    fn by_ref(self) -> Self;
    fn into_iter(self) -> Iter<Self::Item>;
    fn rev(self) -> Iter<Self::Item>;
    fn cloned(self) -> Iter<Self::Item>;
    fn copied(self) -> Iter<Self::Item>;
    fn peekable(self) -> Iter<Self::Item>;
    fn fuse(self) -> Iter<Self::Item>;
    fn cycle(self) -> Iter<Self::Item>;
    fn skip(self, other: _) -> Iter<Self::Item>;
    fn take(self, other: _) -> Iter<Self::Item>;
    fn step_by(self, other: _) -> Iter<Self::Item>;
    fn chain(self, other: _) -> Iter<Self::Item>;
    fn filter(self, f: impl Fn(Self::Item)) -> Iter<Self::Item>;
    fn skip_while(self, f: impl Fn(Self::Item)) -> Iter<Self::Item>;
    fn take_while(self, f: impl Fn(Self::Item)) -> Iter<Self::Item>;
    fn inspect(self, f: impl Fn(Self::Item)) -> Iter<Self::Item>;
    fn find(self, f: impl Fn(Self::Item)) -> Option<Self::Item>;
    fn rfind(self, f: impl Fn(Self::Item)) -> Option<Self::Item>;
    fn min_by_key(self, f: impl Fn(Self::Item)) -> Option<Self::Item>;
    fn max_by_key(self, f: impl Fn(Self::Item)) -> Option<Self::Item>;
    fn next_if(self, f: impl Fn(Self::Item)) -> Option<Self::Item>;
    fn min_by(self, f: impl Fn(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn max_by(self, f: impl Fn(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn reduce(self, f: impl Fn(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn any(self, f: impl Fn(Self::Item)) -> bool;
    fn all(self, f: impl Fn(Self::Item)) -> bool;
    fn for_each(self, f: impl Fn(Self::Item));
    fn try_for_each(self, f: impl Fn(Self::Item));
    fn position(self, f: impl Fn(Self::Item)) -> Option<usize>;
    fn rposition(self, f: impl Fn(Self::Item)) -> Option<usize>;
    fn partition(self, f: impl Fn(Self::Item)) -> (Collected<_, Self::Item>, Collected<_, Self::Item>);
    fn map<B>(self, f: impl Fn(Self::Item) -> B) -> Iter<B>;
    fn filter_map<B>(self, f: impl Fn(Self::Item) -> Option<B>) -> Iter<B>;
    fn map_while<B>(self, f: impl Fn(Self::Item) -> Option<B>) -> Iter<B>;
    fn find_map<B>(self, f: impl Fn(Self::Item) -> Option<B>) -> Option<B>;
    fn flat_map<B: IntoIterator>(self, f: impl Fn(Self::Item) -> B) -> Iter<B::Item>;
    fn flatten(self) -> Iter<<Self::Item as IntoIterator>::Item>;
    fn enumerate(self) -> Iter<(usize, Self::Item)>;
    fn zip<B: IntoIterator>(self, other: B) -> Iter<(Self::Item, B::Item)>;
    fn fold<B>(self, first: B, f: impl Fn(B, Self::Item) -> B) -> B;
    fn rfold<B>(self, first: B, f: impl Fn(B, Self::Item) -> B) -> B;
    fn try_fold<B, R>(self, first: B, f: impl Fn(B, Self::Item) -> R) -> R;
    fn scan<S, B>(self, state: S, f: impl Fn(S, Self::Item) -> Option<B>) -> Iter<B>;
    fn count(self) -> usize;
    fn sum<S>(self) -> S;
    fn product<S>(self) -> S;
    fn collect<B>(self) -> Collected<B, Self::Item>;
}

trait DoubleEndedIterator: Iterator {}
trait ExactSizeIterator: Iterator {}

// A collection of `T`, which is a `B` if that is known.
struct Collected<B, T>;
struct Iter<T>;
struct Range<T>;
struct RangeFrom<T>;
struct RangeInclusive<T>;
struct RangeTo<T>;
struct RangeToInclusive<T>;
struct RangeFull;
type IntoIter<T> = Iter<T>;
type IterMut<T> = Iter<T>;
type Drain<T> = Iter<T>;
type Peekable<I> = Iter<I::Item>;
type Rev<I> = Iter<I::Item>;
type Enumerate<I> = Iter<(usize, I::Item)>;
type Cloned<I> = Iter<I::Item>;
type Copied<I> = Iter<I::Item>;
type Fuse<I> = Iter<I::Item>;
type Skip<I> = Iter<I::Item>;
type iter_Take<I> = Iter<I::Item>;
type Filter<I, F> = Iter<I::Item>;
type iter_Chain<A, B> = Iter<A::Item>;
type Zip<A, B> = Iter<(A::Item, B::Item)>;
type Chunks<T> = Iter<[T]>;
type Windows<T> = Iter<[T]>;
type Keys<K, V> = Iter<K>;
type IntoKeys<K, V> = Iter<K>;
type Values<K, V> = Iter<V>;
type ValuesMut<K, V> = Iter<V>;
type IntoValues<K, V> = Iter<V>;
type hash_map_Iter<K, V> = Iter<(K, V)>;
type hash_map_IterMut<K, V> = Iter<(K, V)>;
type hash_map_IntoIter<K, V> = Iter<(K, V)>;
type hash_map_Drain<K, V> = Iter<(K, V)>;
type btree_map_Iter<K, V> = Iter<(K, V)>;
type btree_map_IterMut<K, V> = Iter<(K, V)>;
type btree_map_IntoIter<K, V> = Iter<(K, V)>;
type btree_map_Range<K, V> = Iter<(K, V)>;

impl<T> Iterator for Iter<T> { type Item = T; }
impl<A, B> Iter<(A, B)> { fn unzip(self) -> (Collected<_, A>, Collected<_, B>); }
impl<T> Iterator for Range<T> { type Item = T; }
impl<T> Iterator for RangeFrom<T> { type Item = T; }
impl<T> Iterator for RangeInclusive<T> { type Item = T; }

fn iter_once<T>(value: T) -> Iter<T>;
fn iter_repeat<T>(value: T) -> Iter<T>;
fn iter_repeat_n<T>(value: T, count: usize) -> Iter<T>;
fn iter_repeat_with<T>(f: impl Fn() -> T) -> Iter<T>;
fn iter_zip<A: IntoIterator, B: IntoIterator>(a: A, b: B) -> Iter<(A::Item, B::Item)>;
fn array_from_fn<T>(f: impl Fn(usize) -> T) -> Array<T>;
fn panic_catch_unwind<T>(f: impl Fn() -> T) -> Result<T, _>;
fn hint_black_box<T>(value: T) -> T;
fn iter_from_fn<T>(f: impl Fn() -> Option<T>) -> Iter<T>;
fn iter_successors<T>(first: Option<T>, f: impl Fn(T) -> Option<T>) -> Iter<T>;
fn mem_take<T>(place: T) -> T;
fn mem_replace<T>(place: T, value: T) -> T;
fn cmp_min<T>(a: T, b: T) -> T;
fn cmp_max<T>(a: T, b: T) -> T;
struct Reverse<T>(T);

// Option and Result

enum Option<T> { None, Some(T) }
enum Result<T, E> { Ok(T), Err(E) }
type io_Result<T> = Result<T, std::io::Error>;
type fmt_Result = Result<(), _>;

impl<T> Option<T> {
    fn unwrap(self) -> T;
    fn unwrap_or_default(self) -> T;
    fn unwrap_unchecked(self) -> T;
    fn expect(self, message: str) -> T;
    fn unwrap_or(self, value: T) -> T;
    fn insert(self, value: T) -> T;
    fn get_or_insert(self, value: T) -> T;
    fn unwrap_or_else(self, f: impl Fn() -> T) -> T;
    fn get_or_insert_with(self, f: impl Fn() -> T) -> T;
    fn as_ref(self) -> Option<T>;
    fn as_mut(self) -> Option<T>;
    fn take(self) -> Option<T>;
    fn cloned(self) -> Option<T>;
    fn copied(self) -> Option<T>;
    fn as_deref(self) -> Option<T::Target>;
    fn as_deref_mut(self) -> Option<T::Target>;
    fn replace(self, value: T) -> Option<T>;
    fn or(self, other: Option<T>) -> Option<T>;
    fn xor(self, other: Option<T>) -> Option<T>;
    fn and<U>(self, other: Option<U>) -> Option<U>;
    fn or_else(self, f: impl Fn() -> Option<T>) -> Option<T>;
    fn filter(self, f: impl Fn(T)) -> Option<T>;
    fn inspect(self, f: impl Fn(T)) -> Option<T>;
    fn take_if(self, f: impl Fn(T)) -> Option<T>;
    fn is_some(self) -> bool;
    fn is_none(self) -> bool;
    fn is_some_and(self, f: impl Fn(T)) -> bool;
    fn is_none_or(self, f: impl Fn(T)) -> bool;
    fn map<U>(self, f: impl Fn(T) -> U) -> Option<U>;
    fn and_then<U>(self, f: impl Fn(T) -> Option<U>) -> Option<U>;
    fn map_or<U>(self, default: U, f: impl Fn(T) -> U) -> U;
    fn map_or_else<U>(self, default: impl Fn() -> U, f: impl Fn(T) -> U) -> U;
    fn ok_or<E>(self, error: E) -> Result<T, E>;
    fn ok_or_else<E>(self, f: impl Fn() -> E) -> Result<T, E>;
    fn zip<U>(self, other: Option<U>) -> Option<(T, U)>;
    fn flatten(self) -> T;
    fn iter(self) -> Iter<T>;
    fn iter_mut(self) -> Iter<T>;
}

impl<T, E> Option<Result<T, E>> {
    fn transpose(self) -> Result<Option<T>, E>;
}

impl<T, E> Result<Option<T>, E> {
    fn transpose(self) -> Option<Result<T, E>>;
}

impl<T, E> Result<T, E> {
    fn unwrap(self) -> T;
    fn unwrap_or_default(self) -> T;
    fn expect(self, message: str) -> T;
    fn unwrap_err(self) -> E;
    fn expect_err(self, message: str) -> E;
    fn unwrap_or(self, value: T) -> T;
    fn unwrap_or_else(self, f: impl Fn(E) -> T) -> T;
    fn as_ref(self) -> Result<T, E>;
    fn as_mut(self) -> Result<T, E>;
    fn cloned(self) -> Result<T, E>;
    fn copied(self) -> Result<T, E>;
    fn ok(self) -> Option<T>;
    fn err(self) -> Option<E>;
    fn is_ok(self) -> bool;
    fn is_err(self) -> bool;
    fn is_ok_and(self, f: impl Fn(T)) -> bool;
    fn is_err_and(self, f: impl Fn(E)) -> bool;
    fn inspect(self, f: impl Fn(T)) -> Result<T, E>;
    fn inspect_err(self, f: impl Fn(E)) -> Result<T, E>;
    fn map<U>(self, f: impl Fn(T) -> U) -> Result<U, E>;
    fn map_err<F>(self, f: impl Fn(E) -> F) -> Result<T, F>;
    fn and<U>(self, other: Result<U, E>) -> Result<U, E>;
    fn and_then<U>(self, f: impl Fn(T) -> Result<U, E>) -> Result<U, E>;
    fn or<F>(self, other: Result<T, F>) -> Result<T, F>;
    fn or_else<F>(self, f: impl Fn(E) -> Result<T, F>) -> Result<T, F>;
    fn map_or<U>(self, default: U, f: impl Fn(T) -> U) -> U;
    fn map_or_else<U>(self, default: impl Fn(E) -> U, f: impl Fn(T) -> U) -> U;
    fn iter(self) -> Iter<T>;
    fn iter_mut(self) -> Iter<T>;
}

impl<T> IntoIterator for Option<T> { type Item = T; }

impl<T, E> IntoIterator for Result<T, E> { type Item = T; }

// Pointers and cells

trait Forwarded {
    fn fmt(self, other: _);
    fn eq(self, other: _);
    fn ne(self, other: _);
    fn cmp(self, other: _);
    fn partial_cmp(self, other: _);
    fn hash(self, other: _);
}

struct Box<T>;

impl<T> Box<T> {
    fn new(value: T) -> Self;
    fn clone(self) -> Self;
    fn as_ref(self) -> T;
    fn as_mut(self) -> T;
    fn pin(value: T) -> Pin<Box<T>>;
    fn leak(this: Self) -> T;
    fn into_raw(this: Self) -> Pointer<T>;
    fn from_raw(pointer: Pointer<T>) -> Self;
    fn downcast<U>(self) -> Result<Box<U>, Self>;
}

impl<T> Deref for Box<T> { type Target = T; }

impl<T> Forwarded for Box<T> {}

struct Rc<T>;

impl<T> Rc<T> {
    fn new(value: T) -> Self;
    fn clone(self) -> Self;
    fn as_ref(self) -> T;
    fn downgrade(this: Self) -> Weak<T>;
    fn make_mut(this: Self) -> T;
    fn unwrap_or_clone(this: Self) -> T;
    fn get_mut(this: Self) -> Option<T>;
    fn into_inner(this: Self) -> Option<T>;
    fn try_unwrap(this: Self) -> Result<T, Self>;
}

impl<T> Deref for Rc<T> { type Target = T; }

impl<T> Forwarded for Rc<T> {}

struct Arc<T>;

impl<T> Arc<T> {
    fn new(value: T) -> Self;
    fn clone(self) -> Self;
    fn as_ref(self) -> T;
    fn downgrade(this: Self) -> Weak<T>;
    fn make_mut(this: Self) -> T;
    fn unwrap_or_clone(this: Self) -> T;
    fn get_mut(this: Self) -> Option<T>;
    fn into_inner(this: Self) -> Option<T>;
    fn try_unwrap(this: Self) -> Result<T, Self>;
}

impl<T> Deref for Arc<T> { type Target = T; }

impl<T> Forwarded for Arc<T> {}

impl<T: Iterator> Iterator for Box<T> { type Item = T::Item; }

struct Weak<T>;
struct Pointer<T>;
struct NonNull<T>;
struct UnsafeCell<T>;
struct Pin<P>;
enum Cow<T> { Borrowed(T), Owned(T) }
struct Cell<T>;
struct RefCell<T>;
struct Mutex<T>;
struct RwLock<T>;
struct OnceLock<T>;
enum Poll<T> { Ready(T), Pending }

impl<T> Weak<T> {
    fn upgrade(self) -> Option<Rc<T>>;
}

impl<T> NonNull<T> {
    fn new(pointer: Pointer<T>) -> Option<Self>;
    fn new_unchecked(pointer: Pointer<T>) -> Self;
    fn as_ptr(self) -> Pointer<T>;
    fn as_ref(self) -> T;
    fn as_mut(self) -> T;
}

impl<T> UnsafeCell<T> {
    fn new(value: T) -> Self;
    fn get(self) -> Pointer<T>;
    fn get_mut(self) -> T;
}

impl<P> Pin<P> {
    fn new(pointer: P) -> Self;
    fn new_unchecked(pointer: P) -> Self;
    fn as_mut(self) -> Self;
    fn as_ref(self) -> Self;
    fn get_mut(self) -> P;
    fn get_ref(self) -> P;
    fn get_unchecked_mut(self) -> P;
}

impl<P> Deref for Pin<P> { type Target = P; }

impl<T> Cow<T> {
    fn into_owned(self) -> T;
    fn to_mut(self) -> T;
    fn as_ref(self) -> T;
}

impl<T> Deref for Cow<T> { type Target = T; }

impl<T> Cell<T> {
    fn new(value: T) -> Self;
    fn get(self) -> T;
    fn take(self) -> T;
    fn into_inner(self) -> T;
    fn get_mut(self) -> T;
    fn replace(self, value: T) -> T;
}

impl<T> RefCell<T> {
    fn new(value: T) -> Self;
    fn borrow(self) -> Ref<T>;
    fn borrow_mut(self) -> RefMut<T>;
    fn try_borrow(self) -> Result<Ref<T>, _>;
    fn try_borrow_mut(self) -> Result<RefMut<T>, _>;
    fn take(self) -> T;
    fn into_inner(self) -> T;
    fn get_mut(self) -> T;
    fn replace(self, value: T) -> T;
}

impl<T> Mutex<T> {
    fn new(value: T) -> Self;
    fn lock(self) -> Result<MutexGuard<T>, PoisonError<MutexGuard<T>>>;
    fn try_lock(self) -> Result<MutexGuard<T>, PoisonError<MutexGuard<T>>>;
    fn into_inner(self) -> Result<T, PoisonError<T>>;
    fn get_mut(self) -> Result<T, PoisonError<T>>;
}

impl<T> RwLock<T> {
    fn new(value: T) -> Self;
    fn read(self) -> Result<RwLockReadGuard<T>, _>;
    fn try_read(self) -> Result<RwLockReadGuard<T>, _>;
    fn write(self) -> Result<RwLockWriteGuard<T>, _>;
    fn try_write(self) -> Result<RwLockWriteGuard<T>, _>;
    fn into_inner(self) -> Result<T, _>;
    fn get_mut(self) -> Result<T, _>;
}

struct PoisonError<T>;

impl<T> PoisonError<T> {
    fn into_inner(self) -> T;
}

struct Ref<T>;
impl<T> Deref for Ref<T> { type Target = T; }

struct RefMut<T>;
impl<T> Deref for RefMut<T> { type Target = T; }

struct MutexGuard<T>;
impl<T> Deref for MutexGuard<T> { type Target = T; }

struct RwLockReadGuard<T>;
impl<T> Deref for RwLockReadGuard<T> { type Target = T; }

struct RwLockWriteGuard<T>;
impl<T> Deref for RwLockWriteGuard<T> { type Target = T; }

struct LazyLock<T>;
impl<T> Deref for LazyLock<T> { type Target = T; }

struct ManuallyDrop<T>;
impl<T> Deref for ManuallyDrop<T> { type Target = T; }

impl<T> ManuallyDrop<T> {
    fn new(value: T) -> Self;
    fn into_inner(this: Self) -> T;
}

impl<T> Ref<T> {
    fn map<U>(this: Self, f: impl Fn(T) -> U) -> Ref<U>;
}

impl<T> RefMut<T> {
    fn map<U>(this: Self, f: impl Fn(T) -> U) -> RefMut<U>;
}

impl<T> LazyLock<T> {
    fn new(f: impl Fn() -> T) -> Self;
}

impl<T> OnceLock<T> {
    fn new() -> Self;
    fn get(self) -> Option<T>;
    fn get_mut(self) -> Option<T>;
    fn take(self) -> Option<T>;
    fn into_inner(self) -> Option<T>;
    fn get_or_init(self, f: impl Fn() -> T) -> T;
}

type OnceCell<T> = OnceLock<T>;
type LazyCell<T> = LazyLock<T>;

// Threads

struct LocalKey<T>;
struct JoinHandle<T>;
struct Receiver<T>;
struct thread_Scope;
fn thread_spawn<T>(f: impl Fn() -> T) -> JoinHandle<T>;
fn thread_scope<T>(f: impl Fn(thread_Scope) -> T) -> T;
fn mpsc_channel<T>() -> (Sender<T>, Receiver<T>);
fn mpsc_sync_channel<T>(bound: usize) -> (SyncSender<T>, Receiver<T>);

impl<T> LocalKey<T> {
    fn with<R>(self, f: impl Fn(T) -> R) -> R;
}

impl<T> LocalKey<RefCell<T>> {
    fn with_borrow<R>(self, f: impl Fn(T) -> R) -> R;
    fn with_borrow_mut<R>(self, f: impl Fn(T) -> R) -> R;
}

impl thread_Scope {
    fn spawn<T>(self, f: impl Fn() -> T) -> JoinHandle<T>;
}

impl<T> JoinHandle<T> {
    fn join(self) -> Result<T, _>;
}

impl<T> Receiver<T> {
    fn recv(self) -> Result<T, _>;
    fn try_recv(self) -> Result<T, _>;
    fn recv_timeout(self) -> Result<T, _>;
    fn iter(self) -> Iter<T>;
    fn try_iter(self) -> Iter<T>;
}

impl<T> IntoIterator for Receiver<T> { type Item = T; }

// Collections

struct Slice<T>;
struct Array<T>;
struct Vec<T>;
struct VecDeque<T>;
struct BinaryHeap<T>;
struct HashSet<T>;
struct BTreeSet<T>;
struct HashMap<K, V>;
struct BTreeMap<K, V>;
type LinkedList<T> = VecDeque<T>;

impl<T> Slice<T> {
    fn len(self) -> usize;
    fn is_empty(self) -> bool;
    fn contains(self, other: _) -> bool;
    fn starts_with(self, other: _) -> bool;
    fn ends_with(self, other: _) -> bool;
    fn index(self, at: _) -> T;
    fn get(self, at: _) -> Option<T>;
    fn get_mut(self, at: _) -> Option<T>;
    fn first(self) -> Option<T>;
    fn last(self) -> Option<T>;
    fn first_mut(self) -> Option<T>;
    fn last_mut(self) -> Option<T>;
    fn split_first(self) -> Option<(T, [T])>;
    fn split_last(self) -> Option<(T, [T])>;
    fn split_at(self, at: usize) -> ([T], [T]);
    fn split_at_mut(self, at: usize) -> ([T], [T]);
    fn iter(self) -> Iter<T>;
    fn iter_mut(self) -> Iter<T>;
    fn chunks(self, size: usize) -> Iter<[T]>;
    fn chunks_mut(self, size: usize) -> Iter<[T]>;
    fn chunks_exact(self, size: usize) -> Iter<[T]>;
    fn windows(self, size: usize) -> Iter<[T]>;
    fn as_ptr(self) -> Pointer<T>;
    fn as_mut_ptr(self) -> Pointer<T>;
    fn to_vec(self) -> Vec<T>;
    fn to_owned(self) -> Vec<T>;
    fn as_ref(self) -> [T];
    fn as_slice(self) -> [T];
    fn as_mut_slice(self) -> [T];
    fn sort_by(self, f: impl Fn(T, T));
    fn sort_unstable_by(self, f: impl Fn(T, T));
    fn sort_by_key(self, f: impl Fn(T));
    fn sort_unstable_by_key(self, f: impl Fn(T));
    fn sort_by_cached_key(self, f: impl Fn(T));
    fn binary_search_by(self, f: impl Fn(T));
    fn partition_point(self, f: impl Fn(T));
    fn binary_search_by_key(self, key: _, f: impl Fn(T));
}

impl<T> Array<T> {
    fn map<U>(self, f: impl Fn(T) -> U) -> Array<U>;
}

impl<T> Vec<T> {
    fn new() -> Self;
    fn with_capacity(size: usize) -> Self;
    fn len(self) -> usize;
    fn is_empty(self) -> bool;
    fn retain(self, f: impl Fn(T));
    fn drain(self) -> Iter<T>;
    fn extend(self, items: impl IntoIterator<Item = T>);
    fn from(items: impl IntoIterator<Item = T>) -> Self;
    fn from_iter(items: impl IntoIterator<Item = T>) -> Self;
    fn push(self, value: T);
    fn insert(self, at: usize, value: T);
    fn extend_from_slice(self, items: [T]);
    fn pop(self) -> Option<T>;
    fn remove(self, at: usize) -> T;
    fn swap_remove(self, at: usize) -> T;
    fn split_off(self, at: usize) -> Self;
    fn retain_mut(self, f: impl Fn(T));
    fn dedup_by_key(self, f: impl Fn(T));
    fn dedup_by(self, f: impl Fn(T, T));
    fn into_boxed_slice(self) -> Box<[T]>;
}

impl<T> Deref for Vec<T> { type Target = [T]; }

impl<T> Deref for Array<T> { type Target = [T]; }

impl<T> VecDeque<T> {
    fn new() -> Self;
    fn with_capacity(size: usize) -> Self;
    fn len(self) -> usize;
    fn is_empty(self) -> bool;
    fn retain(self, f: impl Fn(T));
    fn drain(self) -> Iter<T>;
    fn extend(self, items: impl IntoIterator<Item = T>);
    fn from(items: impl IntoIterator<Item = T>) -> Self;
    fn push_back(self, value: T);
    fn push_front(self, value: T);
    fn pop_back(self) -> Option<T>;
    fn pop_front(self) -> Option<T>;
    fn front(self) -> Option<T>;
    fn back(self) -> Option<T>;
    fn front_mut(self) -> Option<T>;
    fn back_mut(self) -> Option<T>;
    fn get(self, at: usize) -> Option<T>;
    fn get_mut(self, at: usize) -> Option<T>;
    fn remove(self, at: usize) -> Option<T>;
    fn index(self, at: usize) -> T;
    fn iter(self) -> Iter<T>;
    fn iter_mut(self) -> Iter<T>;
}

impl<T> BinaryHeap<T> {
    fn new() -> Self;
    fn with_capacity(size: usize) -> Self;
    fn len(self) -> usize;
    fn is_empty(self) -> bool;
    fn retain(self, f: impl Fn(T));
    fn drain(self) -> Iter<T>;
    fn extend(self, items: impl IntoIterator<Item = T>);
    fn push(self, value: T);
    fn pop(self) -> Option<T>;
    fn peek(self) -> Option<T>;
    fn iter(self) -> Iter<T>;
    fn into_vec(self) -> Vec<T>;
    fn into_sorted_vec(self) -> Vec<T>;
}

impl<T> HashSet<T> {
    fn from(items: impl IntoIterator<Item = T>) -> Self;
    fn new() -> Self;
    fn with_capacity(size: usize) -> Self;
    fn len(self) -> usize;
    fn is_empty(self) -> bool;
    fn retain(self, f: impl Fn(T));
    fn drain(self) -> Iter<T>;
    fn extend(self, items: impl IntoIterator<Item = T>);
    fn insert(self, value: T) -> bool;
    fn contains(self, value: T) -> bool;
    fn remove(self, value: T) -> bool;
    fn get(self, value: _) -> Option<T>;
    fn take(self, value: _) -> Option<T>;
    fn iter(self) -> Iter<T>;
    fn union(self, other: Self) -> Iter<T>;
    fn intersection(self, other: Self) -> Iter<T>;
    fn difference(self, other: Self) -> Iter<T>;
}

impl<T> BTreeSet<T> {
    fn new() -> Self;
    fn with_capacity(size: usize) -> Self;
    fn len(self) -> usize;
    fn is_empty(self) -> bool;
    fn retain(self, f: impl Fn(T));
    fn drain(self) -> Iter<T>;
    fn extend(self, items: impl IntoIterator<Item = T>);
    fn insert(self, value: T) -> bool;
    fn contains(self, value: T) -> bool;
    fn remove(self, value: T) -> bool;
    fn get(self, value: _) -> Option<T>;
    fn take(self, value: _) -> Option<T>;
    fn first(self) -> Option<T>;
    fn last(self) -> Option<T>;
    fn pop_first(self) -> Option<T>;
    fn pop_last(self) -> Option<T>;
    fn iter(self) -> Iter<T>;
    fn union(self, other: Self) -> Iter<T>;
    fn intersection(self, other: Self) -> Iter<T>;
    fn difference(self, other: Self) -> Iter<T>;
}

impl<T> IntoIterator for [T] { type Item = T; }

impl<T> IntoIterator for Array<T> { type Item = T; }

impl<T> IntoIterator for Vec<T> { type Item = T; }

impl<T> IntoIterator for VecDeque<T> { type Item = T; }

impl<T> IntoIterator for BinaryHeap<T> { type Item = T; }

impl<T> IntoIterator for HashSet<T> { type Item = T; }

impl<T> IntoIterator for BTreeSet<T> { type Item = T; }

impl<K, V> HashMap<K, V> {
    fn from(items: impl IntoIterator<Item = (K, V)>) -> Self;
    fn new() -> Self;
    fn with_capacity(size: usize) -> Self;
    fn len(self) -> usize;
    fn is_empty(self) -> bool;
    fn contains_key(self) -> bool;
    fn insert(self, key: K, value: V) -> Option<V>;
    fn get(self, key: _) -> Option<V>;
    fn get_mut(self, key: _) -> Option<V>;
    fn remove(self, key: _) -> Option<V>;
    fn index(self, key: _) -> V;
    fn entry(self, key: K) -> Entry<K, V>;
    fn keys(self) -> Iter<K>;
    fn into_keys(self) -> Iter<K>;
    fn values(self) -> Iter<V>;
    fn values_mut(self) -> Iter<V>;
    fn into_values(self) -> Iter<V>;
    fn retain(self, f: impl Fn(K, V));
    fn iter(self) -> Iter<(K, V)>;
    fn iter_mut(self) -> Iter<(K, V)>;
    fn drain(self) -> Iter<(K, V)>;
    fn get_key_value(self) -> Option<(K, V)>;
    fn remove_entry(self) -> Option<(K, V)>;
}

impl<K, V> IntoIterator for HashMap<K, V> { type Item = (K, V); }

impl<K, V> BTreeMap<K, V> {
    fn from(items: impl IntoIterator<Item = (K, V)>) -> Self;
    fn new() -> Self;
    fn with_capacity(size: usize) -> Self;
    fn len(self) -> usize;
    fn is_empty(self) -> bool;
    fn contains_key(self) -> bool;
    fn insert(self, key: K, value: V) -> Option<V>;
    fn get(self, key: _) -> Option<V>;
    fn get_mut(self, key: _) -> Option<V>;
    fn remove(self, key: _) -> Option<V>;
    fn index(self, key: _) -> V;
    fn entry(self, key: K) -> Entry<K, V>;
    fn keys(self) -> Iter<K>;
    fn into_keys(self) -> Iter<K>;
    fn values(self) -> Iter<V>;
    fn values_mut(self) -> Iter<V>;
    fn into_values(self) -> Iter<V>;
    fn retain(self, f: impl Fn(K, V));
    fn iter(self) -> Iter<(K, V)>;
    fn iter_mut(self) -> Iter<(K, V)>;
    fn range(self) -> Iter<(K, V)>;
    fn get_key_value(self) -> Option<(K, V)>;
    fn first_key_value(self) -> Option<(K, V)>;
    fn last_key_value(self) -> Option<(K, V)>;
    fn pop_first(self) -> Option<(K, V)>;
    fn pop_last(self) -> Option<(K, V)>;
}

impl<K, V> IntoIterator for BTreeMap<K, V> { type Item = (K, V); }

enum Entry<K, V> { Occupied(OccupiedEntry<K, V>), Vacant(VacantEntry<K, V>) }
struct OccupiedEntry<K, V>;
struct VacantEntry<K, V>;

impl<K, V> Entry<K, V> {
    fn or_insert(self, value: V) -> V;
    fn or_insert_with(self, f: impl Fn() -> V) -> V;
    fn or_default(self) -> V;
    fn and_modify(self, f: impl Fn(V)) -> Self;
}

impl<K, V> OccupiedEntry<K, V> {
    fn get(self) -> V;
    fn get_mut(self) -> V;
    fn into_mut(self) -> V;
    fn remove(self) -> V;
}

impl<K, V> VacantEntry<K, V> {
    fn insert(self, value: V) -> V;
}

// Text

struct str;
struct String;

impl str {
    fn len(self) -> usize;
    fn is_empty(self) -> bool;
    fn contains(self, pattern: _) -> bool;
    fn starts_with(self, pattern: _) -> bool;
    fn ends_with(self, pattern: _) -> bool;
    fn trim(self) -> str;
    fn trim_start(self) -> str;
    fn trim_end(self) -> str;
    fn trim_matches(self, pattern: _) -> str;
    fn trim_start_matches(self, pattern: _) -> str;
    fn trim_end_matches(self, pattern: _) -> str;
    fn strip_prefix(self, pattern: _) -> Option<str>;
    fn strip_suffix(self, pattern: _) -> Option<str>;
    fn get(self, pattern: _) -> Option<str>;
    fn split_once(self, pattern: _) -> Option<(str, str)>;
    fn rsplit_once(self, pattern: _) -> Option<(str, str)>;
    fn lines(self) -> Iter<str>;
    fn split_whitespace(self) -> Iter<str>;
    fn split(self) -> Iter<str>;
    fn rsplit(self) -> Iter<str>;
    fn splitn(self) -> Iter<str>;
    fn chars(self) -> Iter<char>;
    fn char_indices(self) -> Iter<(usize, char)>;
    fn bytes(self) -> Iter<u8>;
    fn as_bytes(self) -> [u8];
    fn to_owned(self) -> String;
    fn to_lowercase(self) -> String;
    fn to_uppercase(self) -> String;
    fn replace(self) -> String;
    fn repeat(self) -> String;
    fn parse<F>(self) -> Result<F, F::Err>;
}

impl String {
    fn new() -> Self;
    fn with_capacity(size: usize) -> Self;
    fn as_str(self) -> str;
    fn into_bytes(self) -> Vec<u8>;
    fn push(self, more: _);
    fn push_str(self, more: _);
}

impl Deref for String { type Target = str; }

struct Path;
struct PathBuf;

impl Path {
    fn new(text: _) -> Self;
    fn join(self) -> PathBuf;
    fn with_extension(self) -> PathBuf;
    fn to_path_buf(self) -> PathBuf;
    fn to_owned(self) -> PathBuf;
    fn parent(self) -> Option<Path>;
    fn exists(self) -> bool;
    fn is_dir(self) -> bool;
    fn is_file(self) -> bool;
}

impl PathBuf {
    fn new() -> Self;
    fn as_path(self) -> Path;
}

impl Deref for PathBuf { type Target = Path; }

impl bool {
    fn then<T>(self, f: impl Fn() -> T) -> Option<T>;
    fn then_some<T>(self, value: T) -> Option<T>;
}
