package acp

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"hearth/internal/host"
	"hearth/internal/tool"
)

// A draft is a prompt that is being put together from the editor's blocks.
type draft struct {
	host.Prompt
	editor *editor
	quoted string // resources, which follow the user's words
}

func readPrompt(ctx context.Context, e *editor, blocks []sdk.ContentBlock) (host.Prompt, error) {
	d := draft{editor: e}
	for _, b := range blocks {
		if err := d.add(ctx, b); err != nil {
			return host.Prompt{}, err
		}
	}
	if d.Text = strings.TrimSpace(d.Text); d.Text == "" && d.Images != nil {
		d.Text = "See the image."
	}
	d.Files = host.Mentions(d.Text) // An @name inside a resource is only text.
	d.Text += d.quoted
	return d.Prompt, nil
}

func (d *draft) add(ctx context.Context, b sdk.ContentBlock) error {
	switch {
	case b.Text != nil:
		d.write(b.Text.Text)
	case b.Image != nil:
		return d.image(b.Image.Data)
	case b.ResourceLink != nil:
		d.link(b.ResourceLink.Uri)
	case b.Resource != nil && b.Resource.Resource.TextResourceContents != nil:
		r := b.Resource.Resource.TextResourceContents
		if path := d.link(r.Uri); path == "" || !d.whole(ctx, path, r.Text) {
			d.quoted += fmt.Sprintf("\n\n<context source=%q>\n%s\n</context>", r.Uri, r.Text)
		}
	case b.Resource != nil && b.Resource.Resource.BlobResourceContents != nil:
		r := b.Resource.Resource.BlobResourceContents
		if d.link(r.Uri) == "" {
			return d.image(r.Blob)
		}
	default:
		return errors.New("a prompt may hold text, images, files and links, and this one holds something else")
	}
	return nil
}

func (d *draft) write(text string) {
	if d.Text != "" && !strings.HasSuffix(d.Text, " ") && !strings.HasPrefix(text, " ") {
		d.Text += " "
	}
	d.Text += text
}

func (d *draft) image(encoded string) error {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return fmt.Errorf("an image is not base64: %w", err)
	}
	d.Images = append(d.Images, data)
	return nil
}

// link names a resource in the prompt, and returns its path if it is a file. A file is always
// attached by path, so that privacy, deny rules and the masking of secrets apply as to any @file.
func (d *draft) link(uri string) (path string) {
	u, err := url.Parse(uri)
	if err == nil && u.Scheme == "file" {
		path = filepath.FromSlash(u.Path)
		if len(path) > 1 && filepath.VolumeName(path[1:]) != "" {
			path = path[1:] // file:///C:/a
		}
	}
	if _, err := os.Stat(path); err != nil {
		d.write(uri)
		return ""
	}
	path = tool.Resolve(d.editor.working, path)
	d.write(host.Mention(tool.Env{Dir: d.editor.working}.Show(path)))
	if u.Fragment != "" {
		d.write("(" + u.Fragment + ")")
	}
	return path
}

// whole reports whether text is all of a file, rather than a selection.
func (d *draft) whole(ctx context.Context, path, text string) bool {
	if held, ok := d.editor.Buffer(ctx, path); ok {
		return digest(held) == digest(text)
	}
	disk, err := os.ReadFile(path)
	return err == nil && digest(string(disk)) == digest(text)
}

// leftToEditor reports whether a command would change or leave the session behind the editor's back.
func leftToEditor(name string) bool {
	return slices.Contains([]string{"clear", "resume", "fork", "exit", "copy"}, strings.ToLower(name))
}

// commandFor returns what to send for a prompt.
func commandFor(p host.Prompt) (host.Command, error) {
	if !host.IsCommand(p.Text) {
		return p, nil
	}
	first := strings.Fields(p.Text)[0]
	switch {
	case leftToEditor(strings.TrimPrefix(first, "/")):
		return nil, fmt.Errorf("%s is for the terminal; the editor has its own way to do that", first)
	case p.Images != nil:
		return nil, fmt.Errorf("%s cannot take an image; send that in a prompt first", first)
	}
	return host.Line(p.Text), nil
}
