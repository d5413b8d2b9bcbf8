package bytes

import "io"

type Buffer struct{}

func (b *Buffer) Bytes() []byte
func (b *Buffer) Cap() int
func (b *Buffer) Grow(size int)
func (b *Buffer) Len() int
func (b *Buffer) Next(size int) []byte
func (b *Buffer) Read(into []byte) (int, error)
func (b *Buffer) ReadByte() (byte, error)
func (b *Buffer) ReadFrom(source io.Reader) (int64, error)
func (b *Buffer) Reset()
func (b *Buffer) String() string
func (b *Buffer) Truncate(size int)
func (b *Buffer) Write(data []byte) (int, error)
func (b *Buffer) WriteByte(value byte) error
func (b *Buffer) WriteRune(value rune) (int, error)
func (b *Buffer) WriteString(text string) (int, error)
func (b *Buffer) WriteTo(sink io.Writer) (int64, error)
