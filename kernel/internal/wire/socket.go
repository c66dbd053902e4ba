package wire

import (
	"errors"
	"maps"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const (
	handshakeTime = 30 * time.Second
	lingerTime    = time.Second
	// maxBacklog is how many bytes may wait for a peer that has stopped
	// reading, before it is dropped.
	maxBacklog = 256 << 20
)

// Kind is a type of ZeroMQ socket.
type Kind = zmq4.SocketType

// The kinds of socket that a kernel listens on.
const (
	Router = zmq4.Router
	Pub    = zmq4.Pub
	Rep    = zmq4.Rep
)

// A Socket is a listening ZeroMQ socket. It uses zmq4's connections without
// zmq4's sockets, in which one stalled peer holds up all the others and Close
// drops what is still to be sent.
type Socket struct {
	kind     Kind
	listener net.Listener
	receive  func(from *Peer, frames [][]byte)

	mu     sync.Mutex
	peers  map[*Peer]bool
	joined chan struct{} // closed and replaced when a peer arrives
}

// Listen opens a socket. Each peer's messages are given to receive in order.
func Listen(kind Kind, network, address string, receive func(from *Peer, frames [][]byte)) (*Socket, error) {
	if network == "unix" {
		removeIfStale(address)
	}
	listener, err := net.Listen(network, address)
	if err != nil {
		return nil, err
	}
	s := &Socket{kind: kind, listener: listener, receive: receive, peers: map[*Peer]bool{}, joined: make(chan struct{})}
	go s.accept()
	return s, nil
}

// removeIfStale removes the socket file that a killed kernel left behind.
func removeIfStale(path string) {
	if info, err := os.Lstat(path); err != nil || info.Mode().Type() != os.ModeSocket {
		return
	}
	if conn, err := net.Dial("unix", path); err == nil {
		_ = conn.Close()
		return
	}
	_ = os.Remove(path) // if it stays, Listen says so
}

func (s *Socket) accept() {
	for {
		conn, err := s.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // out of descriptors, for now
			time.Sleep(100 * time.Millisecond)
		default:
			go s.serve(conn)
		}
	}
}

func (s *Socket) serve(conn net.Conn) {
	defer conn.Close()
	// zmq4 panics on some malformed handshakes, which must cost the peer its
	// connection and no more.
	defer func() { _ = recover() }()
	_ = conn.SetDeadline(time.Now().Add(handshakeTime))
	zconn, err := zmq4.Open(conn, null.Security(), s.kind, nil, false, nil)
	if err != nil {
		return
	}
	_ = conn.SetDeadline(time.Time{})
	p := &Peer{Identity: zconn.Peer.Meta["Identity"], socket: s, conn: zconn}
	s.mu.Lock()
	if s.kind == Router && p.Identity != "" {
		// The client has come back, perhaps before its old connection is seen to be dead.
		maps.DeleteFunc(s.peers, func(old *Peer, _ bool) bool { return old.Identity == p.Identity })
	}
	s.peers[p] = true
	close(s.joined)
	s.joined = make(chan struct{})
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.peers, p)
	}()
	for {
		m, err := zconn.RecvMsg()
		if err != nil {
			return
		}
		if m.Type == zmq4.UsrMsg && s.receive != nil {
			s.receive(p, m.Frames)
		}
	}
}

// Await returns a peer that match accepts, or nil if none arrives in time.
func (s *Socket) Await(match func(*Peer) bool, patience time.Duration) *Peer {
	for deadline := time.After(patience); ; {
		peers, joined := s.snapshot()
		for _, p := range peers {
			if match(p) {
				return p
			}
		}
		select {
		case <-joined:
		case <-deadline:
			return nil
		}
	}
}

func (s *Socket) snapshot() (peers []*Peer, joined <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.peers)), s.joined
}

// Broadcast sends a message to every peer. Subscribers filter for themselves.
func (s *Socket) Broadcast(frames [][]byte) {
	peers, _ := s.snapshot()
	for _, p := range peers {
		p.Send(frames)
	}
}

// Close closes the socket, once what waits is sent or a second has passed.
func (s *Socket) Close() {
	_ = s.listener.Close()
	peers, _ := s.snapshot()
	deadline := time.Now().Add(lingerTime)
	for _, p := range peers {
		for p.busy() && time.Now().Before(deadline) {
			time.Sleep(time.Millisecond)
		}
		_ = p.conn.Close()
	}
}

// A Peer is one client's connection to a [Socket].
type Peer struct {
	// Identity is the name that the client gave itself, if any.
	Identity string
	socket   *Socket
	conn     *zmq4.Conn

	mu      sync.Mutex
	queue   [][][]byte // the first is being sent
	backlog int
}

func size(frames [][]byte) (n int) {
	for _, f := range frames {
		n += len(f)
	}
	return n
}

// Reply sends a message to the client that p was: over its latest connection,
// if it has an identity and has connected again.
func (p *Peer) Reply(frames [][]byte) {
	peers, _ := p.socket.snapshot()
	for _, latest := range peers {
		if p.Identity != "" && latest.Identity == p.Identity {
			latest.Send(frames)
			return
		}
	}
	p.Send(frames)
}

// Send queues a message and returns at once.
func (p *Peer) Send(frames [][]byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.backlog > maxBacklog {
		_ = p.conn.Close()
		return
	}
	p.backlog += size(frames)
	if p.queue = append(p.queue, frames); len(p.queue) == 1 {
		go p.drain(frames)
	}
}

func (p *Peer) drain(frames [][]byte) {
	for frames != nil {
		_ = p.conn.SendMsg(zmq4.NewMsgFrom(frames...)) // serve notices a lost peer
		p.mu.Lock()
		p.backlog -= size(frames)
		frames, p.queue[0], p.queue = nil, nil, p.queue[1:]
		if len(p.queue) > 0 {
			frames = p.queue[0]
		}
		p.mu.Unlock()
	}
}

func (p *Peer) busy() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.queue) > 0
}
