package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"hearth/internal/atomicfile"
	"hearth/internal/tool"
)

// A target is a file that is about to change, as it was when the call was prepared.
type target struct {
	env    tool.Env
	path   string
	exists bool
	data   []byte
}

// A revision is what a call makes of a document.
type revision struct {
	text   string
	report string // for the model
	known  bool   // the model knows all of the new text
}

func load(env tool.Env, path string) (target, error) {
	t := target{env: env, path: path}
	f, info, err := open(env, path)
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	}
	t.exists = true
	if err != nil {
		return t, explain(env, path, err)
	}
	defer f.Close()
	switch {
	case info.Mode()&0o200 == 0:
		return t, fmt.Errorf("%s is read-only. Leave it, or ask the user whether to make it writable", env.Show(path))
	case info.Size() > maxSize:
		return t, fmt.Errorf("%s is over %s. Change it with shell", env.Show(path), byteSize(maxSize))
	}
	t.data, err = io.ReadAll(f)
	return t, explain(env, path, err)
}

// known reports whether the model has read or written this version.
func (t target) known() bool {
	return t.env.Memory != nil && t.env.Memory.Version(t.path) == versionOf(t.data)
}

func (t target) unmask(text string, d document) (string, error) {
	if t.env.Unmask == nil {
		return text, nil
	}
	return t.env.Unmask(text, d.text)
}

// prepareChange works out a change to a file, and returns the call that makes it.
func prepareChange(env tool.Env, path, encoding string, revise func(target, document) (revision, error)) (tool.Call, error) {
	if path == "" {
		return tool.Call{}, errNoPath
	}
	c, err := namedCharset(encoding)
	if err != nil {
		return tool.Call{}, err
	}
	t, err := load(env, env.Resolve(path))
	var data []byte
	var result tool.Result
	if err == nil {
		if data, result, err = t.plan(c, revise); err != nil && t.exists {
			err = fmt.Errorf("%s is unchanged: %w", env.Show(t.path), err)
		}
	}
	return tool.Call{
		Subject: env.Show(t.path),
		Effects: []tool.Effect{{Action: tool.Read, Target: t.path}, {Action: tool.Write, Target: t.path}},
		Preview: result.Diff,
		Run: func(context.Context, tool.Grant) (tool.Result, error) {
			if err != nil {
				return tool.Result{}, explain(env, t.path, err)
			}
			if err := t.commit(data); err != nil {
				return tool.Result{}, err
			}
			return result, nil
		},
	}, nil
}

func (t target) plan(c charset, revise func(target, document) (revision, error)) ([]byte, tool.Result, error) {
	d, err := decode(t.data, c)
	if err != nil {
		return nil, tool.Result{}, err
	}
	r, err := revise(t, d)
	if err != nil {
		return nil, tool.Result{}, err
	}
	data, err := d.encode(r.text)
	if err != nil {
		return nil, tool.Result{}, err
	}
	name := t.env.Show(t.path)
	result := tool.Result{Text: r.report, Diff: udiff.Unified(name, name, display(d.text), display(r.text))}
	if t.exists && bytes.Equal(data, t.data) {
		result.Text = name + " already has this text. Its line ends and encoding are kept; shell can convert them."
	}
	if r.known {
		result.Seen = &tool.Seen{Path: t.path, Version: versionOf(data)}
	}
	return data, result, nil
}

// commit writes data, unless the file has changed since the call was prepared.
func (t target) commit(data []byte) error {
	err := t.unchanged()
	if err == nil && (!t.exists || !bytes.Equal(data, t.data)) {
		if err = os.MkdirAll(filepath.Dir(t.path), 0o777); err == nil {
			err = atomicfile.WriteIf(t.path, data, 0o666, t.unchanged)
		}
	}
	switch {
	case errors.Is(err, errChanged):
		return fmt.Errorf("%s %w, so nothing was written. Read it again", t.env.Show(t.path), err)
	case err != nil:
		return fmt.Errorf("%s was not written (%w). Remove the cause, or tell the user", t.env.Show(t.path), err)
	}
	return nil
}

var errChanged = errors.New("has just been changed by someone else")

func (t target) unchanged() error {
	if t.env.Resolve(t.path) != t.path {
		return errChanged
	}
	if now, err := load(t.env, t.path); err != nil || now.exists != t.exists || !bytes.Equal(now.data, t.data) {
		return errChanged
	}
	return nil
}
