// The parts of the standard library through which a project's own types come back, and the
// language's own types. Only results matter, so most parameters are left as `...`.

namespace std {

struct __void {}; struct __bool {}; struct __char {}; struct __signed_char {};
struct __unsigned_char {}; struct __short {}; struct __unsigned_short {}; struct __wchar_t {};
struct __char8_t {}; struct __char16_t {}; struct __char32_t {}; struct __int {};
struct __unsigned {}; struct __long {}; struct __unsigned_long {}; struct __long_long {};
struct __unsigned_long_long {}; struct __float {}; struct __double {}; struct __long_double {};
struct __null {};
template <class T> struct __pointer { using element = T; };
template <class R> struct __function { using result = R; };
template <class T> using __const = T;
template <class T> using __lvalue = T;
template <class T> using __rvalue = T;

// What the compiler defines, and C's functions. These are known outside the namespace too.

extern const char *__FILE__, *__func__, *__FUNCTION__, *__PRETTY_FUNCTION__;
extern const int __LINE__;
size_t strlen(...);
int strcmp(...), strncmp(...), memcmp(...), atoi(...), rand();
long atol(...), strtol(...);
unsigned long strtoul(...);
double atof(...), strtod(...);
char *getenv(...), *strerror(...), *strdup(...);
double sqrt(double), sin(double), cos(double), floor(double), ceil(double), round(double);
float sqrt(float), sin(float), cos(float), floor(float), ceil(float), round(float);

// Utilities

enum class byte {};

template <class T> T&& move(T&& value);
template <class T> T&& forward(...);
template <class T> T&& declval();
template <class T> const T& as_const(T& value);
template <class T> T* addressof(T& value);
template <class T, class U> T exchange(T& place, U&& value);
template <class T> const T& min(const T& first, ...);
template <class T> const T& max(const T& first, ...);
template <class T> void swap(T& one, T& other);
template <class T> T any_cast(...);
template <class T> T& get(...);
template <class T> T* get_if(...);

template <class T> using decay_t = T;
template <class T> using remove_cv_t = T;
template <class T> using remove_const_t = T;
template <class T> using remove_cvref_t = T;
template <class T> using remove_reference_t = T;
template <class T> using remove_pointer_t = typename T::element;
template <class T> using add_pointer_t = T*;
template <class T> struct type_identity { using type = T; };
template <class T> using type_identity_t = typename type_identity<T>::type;
template <bool B, class T = void> using enable_if_t = T;
template <bool B, class T = void> struct enable_if { using type = T; };

template <class A, class B> struct pair { pair(A a, B b); A first; B second; };
template <class... T> struct tuple {};
template <class A, class B> pair<A, B> make_pair(A first, B second);
template <class A, class B> tuple<A, B> make_tuple(A a, B b);
template <class A, class B, class C> tuple<A, B, C> make_tuple(A a, B b, C c);
template <class A, class B, class C, class D> tuple<A, B, C, D> make_tuple(A a, B b, C c, D d);

template <class F> struct function { typename F::result operator()(...) const; };
template <class F> typename F::result invoke(F f, ...);

template <class T> struct reference_wrapper {
  reference_wrapper(T& value);
  T& get() const;
  operator T&() const;
};
template <class T> reference_wrapper<T> ref(T& value);
template <class T> reference_wrapper<const T> cref(const T& value);

template <class T> struct optional {
  optional(const T& value);
  T* operator->();
  const T* operator->() const;
  T& operator*();
  const T& operator*() const;
  T& value();
  const T& value() const;
  T value_or(...) const;
  T& emplace(...);
  bool has_value() const;
};
template <class T, class E> struct expected : optional<T> { E& error() const; };
template <class T> optional<T> make_optional(...);
template <class T> optional<T> make_optional(T value);

template <class T> struct atomic {
  T load(...) const;
  T exchange(...);
  operator T() const;
};
template <class T> struct future { T get(); };
template <class T> struct shared_future { const T& get() const; };
enum class launch { async, deferred };
template <class F> future<typename F::result> async(F f, ...);
template <class F> future<typename F::result> async(launch policy, F f, ...);
template <class T> struct promise { future<T> get_future(); };

// Smart pointers

template <class T> struct smart_pointer_ {
  using element_type = T;
  T* operator->() const;
  T& operator*() const;
  T* get() const;
};
template <class T> struct unique_ptr : smart_pointer_<T> {
  unique_ptr(nullptr_t);
  template <class U> unique_ptr(unique_ptr<U> other);
  T* release();
  typename T::element operator[](...) const;
};
template <class T> struct shared_ptr : smart_pointer_<T> {
  shared_ptr(nullptr_t);
  template <class U> shared_ptr(shared_ptr<U> other);
  template <class U> shared_ptr(unique_ptr<U> other);
};
template <class T> struct weak_ptr {
  template <class U> weak_ptr(shared_ptr<U> other);
  shared_ptr<T> lock() const;
};
template <class T> struct enable_shared_from_this {
  shared_ptr<T> shared_from_this() const;
  weak_ptr<T> weak_from_this() const;
};
template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class T> shared_ptr<T> allocate_shared(...);
template <class T> shared_ptr<T> static_pointer_cast(...);
template <class T> shared_ptr<T> dynamic_pointer_cast(...);
template <class T> shared_ptr<T> const_pointer_cast(...);

// Containers

template <class T> struct cursor_ {
  using value_type = T;
  using reference = T&;
  T* operator->() const;
  T& operator*() const;
  T& operator[](...) const;
};
template <class T> struct iterator_ : cursor_<T> {
  operator iterator_<const T>() const;
  iterator_ operator+(...) const;
  iterator_ operator-(long distance) const;
  long operator-(iterator_ other) const;
};
template <class T> struct reverse_iterator_ : cursor_<T> {
  operator reverse_iterator_<const T>() const;
  iterator_<T> base() const;
};

template <class I> struct reverse_iterator {
  explicit reverse_iterator(I place);
  I operator->() const;
  typename I::reference operator*() const;
  I base() const;
};

template <class T> struct range_ {
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using size_type = size_t;
  using iterator = iterator_<T>;
  using reverse_iterator = reverse_iterator_<T>;
  using const_iterator = iterator_<const T>;
  using const_reverse_iterator = reverse_iterator_<const T>;
  iterator begin();
  iterator end();
  reverse_iterator rbegin();
  reverse_iterator rend();
  const_iterator begin() const;
  const_iterator end() const;
  const_reverse_iterator rbegin() const;
  const_reverse_iterator rend() const;
  const_iterator cbegin() const;
  const_iterator cend() const;
  const_reverse_iterator crbegin() const;
  iterator erase(...);
  size_t size() const;
  bool empty() const;
};

template <class T> struct sequence_ : range_<T> {
  T& operator[](...);
  T& at(...);
  T& front();
  T& back();
  T* data();
  const T& operator[](...) const;
  const T& at(...) const;
  const T& front() const;
  const T& back() const;
  const T* data() const;
  T& emplace_back(...);
  T& emplace_front(...);
  iterator_<T> insert(...);
  iterator_<T> emplace(...);
};
template <class T> struct vector : sequence_<T> { explicit vector(T first, ...); };
template <class T> struct deque : sequence_<T> {};
template <class T> struct list : sequence_<T> {};
template <class T> struct forward_list : sequence_<T> {};
template <class T> struct array : sequence_<T> { explicit array(T first, ...); };
template <class T> struct span : sequence_<T> {
  span(const sequence_<T>& items);
  span subspan(...) const;
  span first(...) const;
  span last(...) const;
};
template <class T> struct view_ : sequence_<T> {};
template <class T> struct initializer_list : range_<const T> {};

template <class T> struct queue { T& front() const; T& back() const; size_t size() const; };
template <class T> struct stack { T& top() const; size_t size() const; };
template <class T> struct priority_queue { const T& top() const; size_t size() const; };

template <class T> struct lookup_ : range_<T> {
  iterator_<T> find(...);
  iterator_<T> lower_bound(...);
  iterator_<T> upper_bound(...);
  iterator_<const T> find(...) const;
  iterator_<const T> lower_bound(...) const;
  iterator_<const T> upper_bound(...) const;
  pair<iterator_<T>, iterator_<T>> equal_range(...) const;
  pair<iterator_<T>, bool> insert(...);
  pair<iterator_<T>, bool> emplace(...);
  size_t count(...) const;
};
template <class T> struct set : lookup_<const T> {};
template <class T> struct multiset : lookup_<const T> {};
template <class T> struct unordered_set : lookup_<const T> {};

template <class K, class V> struct mapping_ : lookup_<pair<const K, V>> {
  using key_type = K;
  using mapped_type = V;
  V& operator[](...);
  V& at(...);
  const V& at(...) const;
  pair<iterator_<pair<const K, V>>, bool> try_emplace(...);
  pair<iterator_<pair<const K, V>>, bool> insert_or_assign(...);
};
template <class K, class V> struct map : mapping_<K, V> {};
template <class K, class V> struct multimap : mapping_<K, V> {};
template <class K, class V> struct unordered_map : mapping_<K, V> {};
template <class K, class V> struct unordered_multimap : mapping_<K, V> {};

template <class C> typename C::iterator begin(C& container);
template <class C> typename C::iterator end(C& container);
template <class I> I next(I place, ...);
template <class I> I prev(I place, ...);
template <class I> I find(I first, I last, ...);
template <class I> I find_if(I first, I last, ...);
template <class I> I find_if_not(I first, I last, ...);
template <class I> I lower_bound(I first, I last, ...);
template <class I> I upper_bound(I first, I last, ...);
template <class I> I min_element(I first, I last, ...);
template <class I> I max_element(I first, I last, ...);

// Text

template <class C> struct basic_string_view : range_<const C> {
  basic_string_view(const C* text);
  const C& operator[](...) const;
  const C* data() const;
  size_t length() const;
  basic_string_view substr(...) const;
};
template <class C> struct basic_string : sequence_<C> {
  basic_string(const C* text);
  operator basic_string_view<C>() const;
  const C* c_str() const;
  size_t length() const;
  size_t find(...) const;
  size_t rfind(...) const;
  basic_string substr(...) const;
  basic_string& append(...);
  basic_string operator+(...) const;
};
template <class C> basic_string<C> operator+(const C* left, const basic_string<C>& right);
using string = basic_string<char>;
using wstring = basic_string<wchar_t>;
using u16string = basic_string<char16_t>;
using u32string = basic_string<char32_t>;
using string_view = basic_string_view<char>;
using wstring_view = basic_string_view<wchar_t>;
string to_string(...);
int stoi(...);
long stol(...);
long long stoll(...);
unsigned long stoul(...);
unsigned long long stoull(...);
float stof(...);
double stod(...);

template <class C> struct basic_ostream { basic_ostream& operator<<(...); };
template <class C> struct basic_istream { basic_istream& operator>>(...); };
using ostream = basic_ostream<char>;
using istream = basic_istream<char>;
using wostream = basic_ostream<wchar_t>;
using wistream = basic_istream<wchar_t>;
struct ofstream : ostream {};
struct ifstream : istream {};
struct ostringstream : ostream { string str() const; };
struct istringstream : istream { string str() const; };
struct stringstream : istream, ostream { string str() const; };
extern ostream cout, cerr, clog;
extern istream cin;

}  // namespace std
