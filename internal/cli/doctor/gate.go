package doctor

import (
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/work/gate"
	"github.com/snaphook/snaphook/settings"
)

// gates reports the checks that could not start.
func (r *Report) gates(c *config.Config) {
	for _, g := range c.Gates {
		if why := gate.CannotStart(c.Root, g); why != "" && c.On("gate") {
			r.find(settings.Origin{Path: g.Place.File, Line: g.Place.Line}, "gate", "the check `"+g.Run+"` cannot start: "+why,
				"the agent's work goes unchecked", "install it where the agent's PATH leads, or change the [[gate]]")
		}
	}
}
