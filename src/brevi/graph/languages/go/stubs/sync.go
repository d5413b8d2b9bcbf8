package sync

func OnceValue[F any](compute F) F
func OnceValues[F any](compute F) F

type Locker interface {
	Lock()
	Unlock()
}

type Mutex struct{}

func (m *Mutex) Lock()
func (m *Mutex) TryLock() bool
func (m *Mutex) Unlock()

type RWMutex struct{}

func (m *RWMutex) Lock()
func (m *RWMutex) TryLock() bool
func (m *RWMutex) Unlock()
func (m *RWMutex) RLock()
func (m *RWMutex) TryRLock() bool
func (m *RWMutex) RUnlock()
func (m *RWMutex) RLocker() Locker

type WaitGroup struct{}

func (g *WaitGroup) Add(delta int)
func (g *WaitGroup) Done()
func (g *WaitGroup) Go(task func())
func (g *WaitGroup) Wait()
