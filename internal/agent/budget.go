package agent

import (
	"errors"
	"fmt"
	"math"
	"time"

	"hearth/internal/cost"
	"hearth/internal/llm"
	"hearth/internal/session"
)

func (a *Agent) budgeted() bool {
	return a.MaxBudget > 0 || a.Config.Budget.Session > 0 || a.Config.Budget.Day > 0
}

func errNoPrice(m llm.Model) error {
	return fmt.Errorf("a budget is set, but the price of %s is unknown; add `price: {input: …, cache_read: …, output: …}` to engine %s", m.ID, m.Name)
}

func overBudget(err error) bool {
	s, stopped := errors.AsType[*stop](err)
	return stopped && s.Reason == session.OverBudget
}

// afford fits a request, at its worst, into every budget, and holds that amount
// until settle is told what the request did cost.
func (a *Agent) afford(s session.State, m llm.Model, kind session.Kind, r llm.Request, now time.Time) (_ llm.Request, settle func(usd float64), err error) {
	var held, heldInLedger float64
	settle = func(usd float64) {
		a.spending.Lock()
		a.reserved -= held
		a.spending.Unlock()
		if err := a.Ledger.Spend(now, usd-heldInLedger); err != nil {
			a.warn("Today's spending could not be recorded: " + err.Error())
		}
	}
	switch {
	case !a.budgeted() || m.Price != nil && *m.Price == llm.Price{}:
		return r, settle, nil
	case m.Price == nil:
		return r, nil, errNoPrice(m)
	}
	a.spending.Lock()
	defer a.spending.Unlock()
	left, tightest := math.Inf(1), ""
	limit := func(name string, budget, spent float64) {
		if budget > 0 && budget-spent < left {
			left, tightest = budget-spent, fmt.Sprintf("%s is %s, and %s is spent", name, cost.Format(budget), cost.Format(spent))
		}
	}
	spent := a.top.Log.State().Bill.USD + a.reserved
	limit("--max-budget-usd", a.MaxBudget, spent-a.spentBefore)
	limit("budget.session_usd", a.Config.Budget.Session, spent)
	input, fits := mostInput(s, m, kind, r), false
	fit := func(spentToday float64) float64 {
		limit("budget.day_usd", a.Config.Budget.Day, spentToday)
		if r, fits = cost.Fit(*m.Price, r, input, left); fits {
			held = cost.Ceiling(*m.Price, r, input)
		}
		return held
	}
	if a.Config.Budget.Day == 0 {
		fit(0)
	} else if err := a.Ledger.Reserve(now, fit); err != nil {
		return r, nil, err
	} else {
		heldInLedger = held
	}
	if !fits {
		return r, nil, &stop{session.OverBudget, "Stopped before a request that could pass the budget: " + tightest + "." + a.standing()}
	}
	a.reserved += held
	return r, settle, nil
}

// mostInput bounds a request's input. What the provider has not yet counted is taken at twice its estimate.
func mostInput(s session.State, m llm.Model, kind session.Kind, r llm.Request) int {
	const preamble = 400 // what providers add
	if kind == session.Classifier || s.Latest != m.Origin {
		return 2*r.Tokens() + preamble
	}
	total, estimated := s.Tokens()
	return total + estimated + 2*max(0, r.Tokens()-s.Request().Tokens()) + preamble
}
