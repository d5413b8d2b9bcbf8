type Result<T, E = _> = std::Result<T, E>;

trait Context<T> {
    fn context(self, context: _) -> std::Result<T, _>;
    fn with_context(self, context: _) -> std::Result<T, _>;
}

impl<T> Context<T> for Option<T> {}
impl<T, E> Context<T> for std::Result<T, E> {}
