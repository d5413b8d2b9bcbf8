package strings

type Builder struct{}

func (b *Builder) Cap() int
func (b *Builder) Grow(size int)
func (b *Builder) Len() int
func (b *Builder) Reset()
func (b *Builder) String() string
func (b *Builder) Write(data []byte) (int, error)
func (b *Builder) WriteByte(value byte) error
func (b *Builder) WriteRune(value rune) (int, error)
func (b *Builder) WriteString(text string) (int, error)
