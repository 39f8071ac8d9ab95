package agent

import (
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

// afford fits a request, at its worst, into every budget. With a daily one it holds that amount in the ledger.
func (a *Agent) afford(s session.State, m llm.Model, kind session.Kind, r llm.Request, now time.Time) (fitted llm.Request, held float64, err error) {
	switch {
	case !a.budgeted() || m.Price != nil && *m.Price == llm.Price{}:
		return r, 0, nil
	case m.Price == nil:
		return r, 0, errNoPrice(m)
	}
	left, tightest := math.Inf(1), ""
	limit := func(name string, budget, spent float64) {
		if budget > 0 && budget-spent < left {
			left, tightest = budget-spent, fmt.Sprintf("%s is %s, and %s is spent", name, cost.Format(budget), cost.Format(spent))
		}
	}
	limit("--max-budget-usd", a.MaxBudget, s.Bill.USD-a.spentBefore)
	limit("budget.session_usd", a.Config.Budget.Session, s.Bill.USD)
	input, fits := mostInput(s, m, kind, r), false
	if a.Config.Budget.Day == 0 {
		fitted, fits = cost.Fit(*m.Price, r, input, left)
	} else if err := a.Ledger.Reserve(now, func(spent float64) float64 {
		limit("budget.day_usd", a.Config.Budget.Day, spent)
		if fitted, fits = cost.Fit(*m.Price, r, input, left); fits {
			held = cost.Ceiling(*m.Price, fitted, input)
		}
		return held
	}); err != nil {
		return r, 0, err
	}
	if !fits {
		return r, 0, &stop{session.OverBudget, "Stopped before a request that could pass the budget: " + tightest + "." + a.standing()}
	}
	return fitted, held, nil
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
