--!strict
-- What is said of doors, lifts and the other moving parts of a map.

local OPTIONAL: FieldOptions = { optional = true }
local USER = { user = field.actor("Who set it off", OPTIONAL) }

declare.message("shift", {
	position = field.vector("Where it is to be"),
	angles = field.vector("How it is to be turned", OPTIONAL),
}, {
	doc = "Moves a `Mover` now, with whatever rides it.",
	returns = field.boolean("Whether it got there"),
})
declare.message("travel_to", {
	position = field.vector("Where it is to stop"),
	speed = field.number("If not its own", OPTIONAL),
}, { doc = "Has an actor with `Travel` set off in a straight line." })
declare.message("blocked", { victim = field.actor("What is in the way") }, {
	doc = "A mover is squeezing something that has nowhere to go.",
	to = "Mover",
})
declare.message("arrived", {}, { doc = "A mover has reached the end of its `travel_to`.", to = "Travel" })
declare.message("set_ends", {
	rest = field.vector("From where it was placed"),
	far = field.vector("The same, for the far end"),
}, { doc = "Tells a `Slider` the two ends of its way." })
declare.message("go_out", USER, { doc = "Sends one `Slider` to its far end, without the rest of its team." })
declare.message("go_back", USER, { doc = "Sends one `Slider` back to its rest." })
declare.message("survey", {
	survey = field.any("The data of the `survey` event"),
	area = field.actor("The trigger that sets it off"),
}, { doc = "Asks a push or a teleporter to tell navigation of a trigger that targets it." })
