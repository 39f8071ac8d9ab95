// Package llamacpp runs a llama-server of Hearth's own, and fetches it and its models.
package llamacpp

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"hearth/internal/config"
	"hearth/internal/engine/local"
	"hearth/internal/llm"
)

// A server that dies this often is left down until the first of those deaths is this old.
const (
	maxCrashes  = 3
	crashMemory = 10 * time.Minute
)

// A Server is a llama-server that only this process can use, started when needed.
type Server struct {
	program, model string
	engine         config.Engine
	dir            string // private: it holds the key and the socket
	socket         string // "" for a loopback port

	turn    chan struct{} // held while starting, so that a waiter can give up
	current atomic.Pointer[run]
	crashes []time.Time

	mu     sync.Mutex // orders starting against Close
	closed bool
}

// New prepares to serve a GGUF file with the settings of a local_process engine.
func New(program, model string, e config.Engine) (*Server, error) {
	trained, err := trainedWindow(model)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "hearth-llama-")
	if err != nil {
		return nil, err
	}
	// Dial ignores the address. This one cannot resolve, and no proxy is used for it.
	e.BaseURL, e.Key, e.Proxy = "http://localhost:0/v1", rand.Text(), ""
	e.Window = local.Fit(cmp.Or(e.Window, local.DefaultWindow), trained)
	s := &Server{program: program, model: model, engine: e, dir: dir, turn: make(chan struct{}, 1)}
	const longestSocketPath = 100
	if socket := filepath.Join(dir, "s.sock"); runtime.GOOS != "windows" && len(socket) <= longestSocketPath {
		s.socket = socket
	}
	return s, nil
}

// Dial connects to the running server, whatever the address.
func (s *Server) Dial(ctx context.Context, _, _ string) (net.Conn, error) {
	r := s.current.Load()
	if r == nil || r.ended() {
		return nil, errors.New("llama-server is not running")
	}
	return new(net.Dialer).DialContext(ctx, r.network, r.address)
}

// Ready starts the server unless it is running, and waits until its model has loaded.
// It returns the settings with which to reach the server through Dial.
func (s *Server) Ready(ctx context.Context, notify func(string)) (config.Engine, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return config.Engine{}, ctx.Err()
	}
	r := s.current.Load()
	if r == nil || r.ended() {
		var err error
		if r, err = s.restart(r, notify); err != nil {
			return config.Engine{}, err
		}
	}
	if !r.loaded {
		if err := s.await(ctx, r); err != nil {
			return config.Engine{}, err
		}
	}
	return r.engine, nil
}

func (s *Server) restart(last *run, notify func(string)) (*run, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, &llm.Error{Kind: llm.Network, Message: "llama-server has been shut down"}
	}
	if last == nil {
		notify("Loading " + filepath.Base(s.model))
	} else {
		last.process.Stop()
		if !slices.Contains(s.crashes, last.endedAt) {
			s.crashes = append(s.crashes, last.endedAt)
		}
		s.crashes = slices.DeleteFunc(s.crashes, func(t time.Time) bool { return time.Since(t) > crashMemory })
		if len(s.crashes) >= maxCrashes {
			err := last.failure()
			err.Message = fmt.Sprintf("after %d crashes Hearth is leaving it down for now: %s", len(s.crashes), err.Message)
			err.RetryAfter = crashMemory - time.Since(s.crashes[0])
			return nil, err
		}
		notify(fmt.Sprintf("llama-server stopped (%v); starting it again", last.exit))
	}
	r, err := s.start()
	if err != nil {
		return nil, &llm.Error{Kind: llm.Overloaded, Message: "starting llama-server: " + err.Error()}
	}
	s.current.Store(r)
	return r, nil
}

// keyFile passes the key to the server. Among the arguments it would show in the process list.
func (s *Server) keyFile() string { return filepath.Join(s.dir, "key") }

func (s *Server) start() (*run, error) {
	keyFile := s.keyFile()
	if err := errors.Join(os.MkdirAll(s.dir, 0o700), os.WriteFile(keyFile, []byte(s.engine.Key+"\n"), 0o600)); err != nil {
		return nil, err
	}
	slots := max(s.engine.Concurrency, 1)
	args := []string{"--model", s.model, "--api-key-file", keyFile, "--jinja",
		"--parallel", strconv.Itoa(slots), "--ctx-size", strconv.Itoa(slots * s.engine.Window)}
	if s.socket != "" {
		os.Remove(s.socket) // left by a crash
		return start(s.program, append(args, "--host", s.socket), "unix", s.socket)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	free.Close()
	host, port, _ := net.SplitHostPort(free.Addr().String())
	return start(s.program, append(args, "--host", host, "--port", port), "tcp", free.Addr().String())
}

// await waits for the model to load. If ctx ends first, it goes on loading for the next caller.
func (s *Server) await(ctx context.Context, r *run) error {
	for deadline := time.Now().Add(s.engine.FirstTokenTimeout); ; {
		e, err := local.Probe(ctx, s.engine, s.Dial, func(string) {})
		if err == nil {
			r.engine, r.loaded = e, true
			os.Remove(s.keyFile()) // the user's other programs, and the model's commands, could read it
			return nil
		}
		if llm.FailureOf(err) != llm.Network || time.Now().After(deadline) {
			return err
		}
		select { // it is not listening yet, or has died
		case <-ctx.Done():
			return ctx.Err()
		case <-r.done:
			return r.failure()
		case <-time.After(25 * time.Millisecond):
		}
	}
}

// Explain replaces a broken connection with the reason for the server's death, if it has died.
func (s *Server) Explain(err error) error {
	if r := s.current.Load(); r != nil && llm.FailureOf(err) == llm.Network {
		select {
		case <-r.done:
			return r.failure()
		case <-time.After(time.Second): // its sockets close before its exit is reported
		}
	}
	return err
}

// Close ends the server for good.
func (s *Server) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	if r := s.current.Load(); r != nil {
		r.process.Stop()
		<-r.done // Stop may return while the system is still freeing the model's memory
	}
	os.RemoveAll(s.dir)
}
