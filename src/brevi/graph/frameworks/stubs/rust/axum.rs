struct State<T>(T);
impl<T> Deref for State<T> { type Target = T; }

struct Json<T>(T);
impl<T> Deref for Json<T> { type Target = T; }

struct Extension<T>(T);
impl<T> Deref for Extension<T> { type Target = T; }
