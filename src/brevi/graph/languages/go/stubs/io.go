// Each interface spells its methods out, because an embedded one would count as one level deeper.
package io

type Reader interface {
	Read(into []byte) (int, error)
}

type Writer interface {
	Write(data []byte) (int, error)
}

type Closer interface {
	Close() error
}

type ReadWriter interface {
	Read(into []byte) (int, error)
	Write(data []byte) (int, error)
}

type ReadCloser interface {
	Read(into []byte) (int, error)
	Close() error
}

type WriteCloser interface {
	Write(data []byte) (int, error)
	Close() error
}

type ReadWriteCloser interface {
	Read(into []byte) (int, error)
	Write(data []byte) (int, error)
	Close() error
}
