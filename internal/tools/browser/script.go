package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
)

// Functions that run in the page. Text from the model reaches them only as an argument.
const (
	// uncover makes sure that a click on the element's middle would land on it.
	uncover = `function () {
		if (this.matches(":disabled")) throw "The element is disabled."
		this.scrollIntoView({block: "center", inline: "center", behavior: "instant"})
		const box = this.getClientRects()[0]
		const hit = box && this.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)
		if (!hit) throw "The element is not visible."
		if (!this.contains(hit) && hit.closest("label")?.control != this)
			throw "The element is covered by <" + hit.localName + "> " + (hit.innerText ?? "").slice(0, 80)
	}`
	// prepareField selects a field's text, to be typed over. It fills those itself that take no typing.
	prepareField = `function (text) {
		if (this.disabled || this.readOnly || !this.isContentEditable &&
			!this.matches("textarea, input:not([type=checkbox], [type=radio], [type=file], [type=button], [type=submit], [type=reset], [type=image])"))
			throw "The element does not take text."
		this.focus()
		if (/^(date|datetime-local|month|week|time|color|range)$/.test(this.type)) {
			const before = this.value
			this.value = text
			if (text && !this.value) { this.value = before; throw "A " + this.type + " field takes the ISO form, such as 2024-12-31 or 23:59." }
			for (const name of ["input", "change"]) this.dispatchEvent(new Event(name, {bubbles: true}))
			return "filled"
		}
		if (!this.getRootNode().activeElement?.contains(this)) throw "The element cannot be focused."
		this.isContentEditable ? this.ownerDocument.getSelection().selectAllChildren(this) : this.select()
	}`
	selectOption = `function (text) {
		if (this.localName != "select") throw "The element is not a <select>. Click it, then its option."
		const options = [...this.options].filter(o => !o.matches(":disabled") && !this.disabled)
		const option = options.find(o => o.label == text) ?? options.find(o => o.value == text || o.label.toLowerCase() == text.toLowerCase())
		if (!option) throw "There is no such option. There are: " + options.map(o => o.label).join(" | ")
		option.selected = true
		for (const name of ["input", "change"]) this.dispatchEvent(new Event(name, {bubbles: true}))
	}`
	// scrollScreen moves whatever scrolls under the middle of the window, as the wheel would.
	scrollScreen = `function (up) {
		const moves = e => {
			const before = e.scrollTop
			e.scrollBy({top: (up ? -0.9 : 0.9) * e.clientHeight, behavior: "instant"})
			return e.scrollTop != before
		}
		for (let e = document.elementFromPoint(innerWidth / 2, innerHeight / 2); e; e = e.parentElement)
			if (/auto|scroll/.test(getComputedStyle(e).overflowY) && moves(e)) return
		moves(document.scrollingElement)
	}`
	// asData makes an object into something that can be sent.
	asData = `async function () {
		const value = await this
		const markup = (_, v) => v instanceof Element ? v.outerHTML : v instanceof NodeList || v instanceof HTMLCollection || v instanceof Set || v instanceof Map ? [...v] : v
		return typeof value == "string" ? value : value instanceof Element ? value.outerHTML : JSON.stringify(value, markup) ?? String(value)
	}`
)

// A pageError may quote the page.
type pageError string

func (e pageError) Error() string { return string(e) }

func (t *tab) evaluate(ctx context.Context, source string) (string, error) {
	r, err := call(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: source, ReplMode: new(true), AwaitPromise: new(true), Timeout: runtime.TimeDelta(waitTime.Milliseconds()),
	})
	if err == nil && r.ExceptionDetails == nil && r.Result.ObjectID != "" {
		return t.callFunction(ctx, r.Result.ObjectID, asData, "")
	}
	return outcome(r.Result, r.ExceptionDetails, err)
}

// callOn calls a function with an element of the snapshot as this.
func (t *tab) callOn(ctx context.Context, ref int, function, argument string) (string, error) {
	stale := fmt.Errorf("there is no element %d on this page now. Take a new snapshot", ref)
	frame, err := t.frame(ctx)
	if err != nil {
		return "", err
	}
	node, known := t.node(ref)
	if !known || frame.LoaderID != t.document {
		return "", stale
	}
	resolved, err := call(ctx, t.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node})
	if refused(err) {
		return "", stale
	} else if err != nil {
		return "", err
	}
	const present = `function (text) { if (!this.isConnected) throw %q; return (%s).call(this, text) }`
	return t.callFunction(ctx, resolved.Object.ObjectID, fmt.Sprintf(present, stale.Error(), function), argument)
}

func (t *tab) node(ref int) (cdp.BackendNodeID, bool) {
	for node, r := range t.refs {
		if r == ref {
			return node, true
		}
	}
	return 0, false
}

func (t *tab) callFunction(ctx context.Context, this runtime.RemoteObjectID, function, argument string) (string, error) {
	encoded, _ := json.Marshal(argument) // Any string can be.
	r, err := call(ctx, t.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: this, FunctionDeclaration: function, Arguments: []*runtime.CallArgument{{Value: encoded}}, AwaitPromise: new(true),
	})
	return outcome(r.Result, r.ExceptionDetails, err)
}

func outcome(result *runtime.RemoteObject, exception *runtime.ExceptionDetails, err error) (string, error) {
	switch {
	case err != nil:
		return "", err
	case exception != nil && exception.Exception != nil:
		return "", pageError(describe(exception.Exception))
	case exception != nil:
		return "", pageError(exception.Text)
	}
	return cmp.Or(describe(result), `""`), nil
}

func thrown(e *runtime.ExceptionDetails) string {
	if e.Exception == nil {
		return e.Text
	}
	return e.Text + " " + describe(e.Exception)
}

// describe writes a value much as the browser's console does.
func describe(o *runtime.RemoteObject) string {
	if o.Preview != nil && o.Subtype != "error" {
		var members []string
		for _, p := range o.Preview.Properties {
			members = append(members, p.Name+": "+p.Value)
		}
		return "{" + strings.Join(members, ", ") + "}"
	}
	if len(o.Value) > 0 {
		return unquote(o.Value)
	}
	return cmp.Or(o.Description, string(o.Type))
}

// unquote returns the text of a JSON string, and any other value as it is.
func unquote(value []byte) string {
	text := string(value)
	_ = json.Unmarshal(value, &text) // It leaves text alone unless value is a string.
	return text
}
