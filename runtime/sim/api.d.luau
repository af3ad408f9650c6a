-- The Lua API of the game's logic. Distances are map units with z up, times are seconds, and angles are degrees in a
-- vector of (pitch, yaw, roll), where positive pitch looks down.

--- A colour. Where one is taken, `"#ff8000"` and a vector serve too.
export type Color = {
	--- Red, from 0 to 1.
	r: number,
	--- Green.
	g: number,
	--- Blue.
	b: number,
	--- Opacity.
	a: number,
}

--- How a `Controller` moves.
export type Movement = "walk" | "fly" | "noclip" | "dead" | "frozen"

--- What an actor can stand in.
export type Liquid = "water" | "slime" | "lava"

--- A handle to an actor. Handles compare with `==`, can be table keys, and can be kept in `self.state`. A removed actor
--- can still be read until the tick ends, and writes to it are dropped; after that, only `alive` and `remove` answer.
declare extern type Actor with
	--- False for good once it has been removed.
	alive: boolean
	--- Where it is. An attached actor is at its `offset` from its carrier.
	position: vector
	--- In units a second. It moves a `Controller`, a rigid body, and an actor with a `MotionComponent`.
	velocity: vector
	--- How it is turned; for a player, where they look. Setting it turns the player's view.
	angles: vector
	--- How fast a rigid body turns about each axis, in degrees a second.
	spin: vector
	--- Whether it is drawn, and its looping sound heard.
	visible: boolean
	--- Whether its shape is in the world. While false it blocks nothing, senses nothing and enters no trigger.
	collides: boolean
	--- Who is behind it. A moving actor passes through its owner, and kills are credited up the chain of owners.
	owner: Actor?
	--- A player's name, or a map entity's `targetname`. Several actors may share one.
	name: string?
	--- How a `Controller` moves.
	movement: Movement
	--- Any word. Teammates see each other through walls, and are sent the state that is `sent_to` the `"team"`.
	team: string?
	--- The id of its definition, such as `"base:projectiles/rocket"`. Read only, like all the fields below.
	id: DefinitionName
	--- The `type` attribute of its definition.
	type: ActorTypeName?
	--- Seconds since it spawned.
	age: number
	--- The actor that it is attached to.
	parent: Actor?
	--- Where it, or its carrier, looks from.
	eye: vector
	--- The unit vector that it, or its carrier, faces along.
	forward: vector
	--- The middle of its box.
	center: vector
	--- The lowest corner of the box around its shape, in the world.
	mins: vector
	--- The highest corner of that box.
	maxs: vector
	--- In kilograms, if it is a rigid body. A unit is an inch.
	mass: number?
	--- Whether a `Controller` stands on something, or a moving actor has come to rest.
	on_ground: boolean
	--- The actor that a `Controller` stands on; nil in the air and on the map itself.
	ground: Actor?
	--- Whether a `Controller` is crouching.
	crouched: boolean
	--- Whether a `Controller` is on a ladder.
	climbing: boolean
	--- The actor that it rides.
	vehicle: Actor?
	--- 0 when dry; 1, 2 or 3 with liquid over the feet, the waist or the eyes.
	water_level: number
	--- What it stands in, if anything.
	liquid: Liquid?
	--- Whether it is one of `world.players()`.
	is_player: boolean
	--- Whether a script steers it.
	is_bot: boolean
	--- On a server, 32 characters that are the same whenever this person joins it, and differ on any other. Otherwise nil.
	identity: string?

	--- Removes it and all that is attached to it, after their `removed` hooks.
	function remove(self): ()
	--- Calls the hook of this name on each of its behaviours that has one, in the order of its components, and returns the
	--- first answer that is not nil.
	function send(self, hook: HookName, ...: any): ...any
	--- The same as `send`, to one of its behaviours.
	function send_to(self, behaviour: ComponentName, hook: HookName, ...: any): ...any
	--- Calls the same hooks as `send`, and returns a list of every answer that is not nil.
	function collect(self, hook: HookName, ...: any): { any }
	--- Whether it has this component. A name from a mod that is not loaded, such as `"seeker.Homing"`, gives false.
	function has(self, component: ComponentName): boolean
	--- Whether it is of this definition, or of one that extends it.
	function is(self, id: DefinitionName): boolean
	--- The frozen properties of one of its components, or nil if it lacks that.
	function props(self, component: ComponentName): any
	--- The `self.state` of one of its behaviours, or nil if it lacks that. Read it freely; to change it, send a message.
	function state(self, behaviour: ComponentName): any
	--- Overrides a property on this actor alone: `actor:set("MeshRenderComponent.Color", "#ff0000")`. Nil undoes that.
	function set(self, property: string, value: any): ()
	--- Gives this actor a component, or overrides properties of one that it has. A new behaviour's `spawn` runs at once.
	function add(self, component: ComponentName, props: { [string]: any }?): ()
	--- Takes a component from this actor, after the behaviour's `removed` hook.
	function drop(self, component: ComponentName): ()
	--- The text of a key of the map entity that placed it.
	function key(self, key: string): string?
	--- Hangs it from another actor, at a tag of that one's model if given. It then has no shape, and stays until it is
	--- detached or either is removed, through a player's deaths too. `offset` and `angles` are along the axes of the
	--- carrier, or of the tag where it is drawn.
	function attach(self, parent: Actor, tag: TagName?, place: { offset: vector?, angles: vector? }?): ()
	--- Lets it go, where it is.
	function detach(self): ()
	--- The actors attached to it, or only those with a component.
	function children(self, component: ComponentName?): { Actor }
	--- The first actor attached to it that is of exactly this definition.
	function child(self, id: DefinitionName): Actor?
	--- The actors inside this trigger.
	function occupants(self): { Actor }
	--- Sets a named factor on a figure, or with nil removes it. Factors multiply, so that mods stack. The engine applies
	--- `speed`, `gravity`, `jump`, `fov` and `time`; scripts may use any other figure.
	function modify(self, figure: FigureName, name: string, factor: number?): ()
	--- The product of the factors on a figure: 1 if there are none.
	function modifier(self, figure: FigureName): number
	--- Adds to a named count, if a change is given, and returns the count. Scoreboards and `sim --json` show a player's.
	function tally(self, name: TallyName, change: number?): number
	--- Asks its model to play an animation of `animation.cfg`, such as `"TORSO_ATTACK"`. A `BOTH_` one holds its last
	--- frame until the next request; nil asks for none. A glb plays the clip of that name once, then goes back to its `Clip`.
	function animate(self, animation: ClipName?): ()
	--- Whether it holds an action down, such as `"fire"`.
	function holding(self, action: ActionName): boolean
	--- Its movement controls and view angles in this tick.
	function input(self): { forward: number, right: number, up: number, yaw: number, pitch: number }
	--- Sets controls of a bot, or of a `Controller` that is no player, as a person's commands would: `forward`, `right`
	--- and `up` from -1 to 1, `yaw`, `pitch`, and any action as a boolean. They hold until changed.
	function steer(self, controls: { [string]: any }): ()
	--- Has a bot, or a `Controller` that is no player, travel to a point, or follow an actor until it is beside that.
	--- It is moved by the commands that a person would send. Returns false if navigation knows nothing near there.
	function go_to(self, target: vector | Actor): boolean
	--- Has it travel as nearly this way as safe ground allows, until it is `"blocked"`.
	function go_along(self, direction: vector): ()
	--- How its `go_to` or `go_along` is going.
	function progress(self): "moving" | "arrived" | "blocked"
	--- Has it turn to a point, which moves on at `velocity`, by at most `turn_rate` degrees a second. With nil it looks
	--- where it is going.
	function look_at(self, point: vector?, options: { velocity: vector?, turn_rate: number? }?): ()
	--- Ends its `go_to`, `go_along` and `look_at`, and lets go of the movement controls.
	function halt(self): ()
	--- Whether another actor is visible, within its range and field of view, and not behind anything solid.
	function sees(self, other: Actor, scope: Scope?): boolean
	--- The actors that it sees, nearest first.
	function in_sight(self, scope: Scope?): { Actor }
	--- The actors on which a sound was played in the last 0.4 seconds, nearest first. A sound's volume scales the range.
	function in_earshot(self, scope: Scope?): { Actor }
	--- The actors around it that shots can hit, seen or not, nearest first. It stays quick among thousands.
	function neighbours(self, scope: Scope?): { Actor }
	--- Sets the words that the AI overlay shows above it.
	function annotate(self, note: string?): ()
	--- Shows a player the world from elsewhere, or with nil from their own eyes again. With `follow`, the position is an
	--- offset from that actor.
	function set_camera(self, camera: { position: vector?, angles: vector?, fov: number?, follow: Actor? }?): ()
	--- Pushes a rigid body, at a point or at its centre. The impulse is the change in velocity times its `mass`.
	function impulse(self, impulse: vector, at: vector?): ()
	--- Has it hold two rigid bodies together, or one and the world, at its own position and about the way that it faces.
	--- With the same bodies and kind again, only the figures change. Nil lets go.
	function set_joint(self, joint: JointSettings?): ()
	--- Seats a `Controller` on another actor, or with nil lets it off. It keeps its shape and its aim, and does not walk.
	--- A player who `drives` a vehicle that is a `Controller` predicts it, by its predicted behaviours.
	function ride(self, vehicle: Actor?, seat: { offset: vector?, drives: boolean? }?): ()
	--- Lets a `Controller` slide for a while, as after a blow.
	function lose_friction(self, seconds: number): ()
	--- Moves a solid actor, carrying whatever rests on it and shoving whatever is in the way. If a walker or a rigid body
	--- has nowhere to go, nothing moves and that actor is returned.
	function push_to(self, position: vector, angles: vector?): Actor?
end

--- A joint. A force is a mass times an acceleration: a body of 10 kg weighs 8000.
export type JointSettings = {
	--- A rigid body.
	one: Actor,
	--- Another, or nil for the world.
	other: Actor?,
	--- A rope or a spring runs from the middle of `one` to that of `other`, or else to the joint.
	kind: "ball" | "hinge" | "slider" | "rope" | "spring" | "fixed",
	--- The least that `one` may turn, in degrees, or slide, from where it was joined.
	min: number?,
	--- The most.
	max: number?,
	--- Gives a hinge or a slider a motor, of so many degrees or units a second.
	speed: number?,
	--- The most force that the motor has.
	force: number?,
	--- Of a rope, or of a spring at rest. By default it is the length when joined.
	length: number?,
	--- A spring's force for each unit that it is stretched.
	stiffness: number?,
	--- A spring's force against each unit a second of motion.
	damping: number?,
	--- A harder pull breaks it.
	break_force: number?,
}

--- What stops a trace: `"shot"` by default. `"item"` is solids and rigid bodies.
export type Mask = "shot" | "solid" | "item" | "player" | "liquid"

--- What a trace or a moving actor met. The surface's flags are true or absent.
export type Hit = {
	--- The share of the way that was clear: 1 for a miss.
	fraction: number,
	--- Where it stopped.
	position: vector,
	--- Away from the surface; zero for a miss.
	normal: vector,
	--- What it hit; nil for the map and for terrain.
	actor: Actor?,
	--- The part of that actor, if it has a `HitRegionsComponent`. The stock player has `head`, `torso` and `legs`.
	region: RegionName?,
	--- `position` less that actor's position, as the trace saw it: under lag compensation, where it was then.
	offset: vector?,
	--- The name of the shader or texture that it met, or the `Surface` of an actor's `PhysicsComponent`.
	surface: string?,
	--- In a `hit` hook, the velocity that the actor arrived with.
	velocity: vector,
	--- It began inside something.
	start_solid: boolean?,
	--- The surface is sky.
	sky: boolean?,
	--- Shots vanish into the surface.
	no_impact: boolean?,
	--- The surface takes no decals.
	no_marks: boolean?,
	--- Landing on the surface does not hurt.
	no_damage: boolean?,
	--- Walking on the surface is silent.
	no_steps: boolean?,
	--- The surface sounds like metal.
	metal: boolean?,
	--- The surface has no friction.
	slick: boolean?,
}

--- Which actors to find. Every part that is given must hold.
export type Query = {
	--- A component that they have.
	with: ComponentName?,
	--- Their `name`.
	name: string?,
	--- The `type` attribute of their definition.
	type: ActorTypeName?,
	--- Their definition, or one that it extends.
	is: DefinitionName?,
	--- Their `owner`.
	owner: Actor?,
	--- Where distance is measured from.
	from: vector?,
	--- The farthest that the nearest point of their box may be.
	radius: number?,
	--- An actor, or a list of actors, to leave out.
	except: (Actor | { Actor })?,
}

--- What an actor's senses take in.
export type Scope = {
	--- Only actors with this component.
	with: ComponentName?,
	--- The farthest that their middle may be from its eye: 8192 by default.
	range: number?,
	--- The width of its cone of view, in degrees: 360 by default.
	fov: number?,
	--- How many to list.
	most: number?,
}

--- An actor that navigation should know of. It ignores all the others, so a door that opens by itself needs no entry.
export type Feature = {
	--- Its shape is the feature's.
	actor: Actor,
	--- What it is to whoever travels. A gate is asked for its `passage`.
	kind: "solid" | "lift" | "hazard" | "launch" | "teleport" | "ladder" | "gate",
	--- Where it rests, if it may be elsewhere just now.
	position: vector?,
	--- How it is turned at rest, if it may be turned otherwise just now.
	angles: vector?,
	--- Where a lift goes to, or where a teleporter puts a player.
	to: vector?,
	--- What a launch or a teleporter sets a player's velocity to.
	velocity: vector?,
}

--- The `self` of a hook: one behaviour on one actor.
export type Self = {
	--- The actor that it is on.
	actor: Actor,
	--- Its properties, after XML, map entity and overrides. Frozen.
	props: any,
	--- All that it remembers: a tree of booleans, numbers, strings, vectors and actors. It survives reloads and saves.
	state: any,
	--- Calls one of its own hooks once, later, with a copy of `data`.
	after: (self: any, seconds: number, hook: string, data: any?) -> (),
	--- Calls one of its own hooks again and again, at most once a tick.
	every: (self: any, seconds: number, hook: string, data: any?) -> (),
	--- Drops its timers that name this hook.
	cancel: (self: any, hook: string) -> (),
	--- Seconds until its next timer with this hook, or nil if there is none.
	time_left: (self: any, hook: string) -> number?,
	--- Switches its `tick` hook off or on again, so that it costs nothing while it waits.
	set_ticking: (self: any, on: boolean) -> (),
	[string]: any,
}

--- The hooks that the engine calls. Any other method is a hook too, for timers, messages and events.
export type Hooks = {
	--- Once, before any other hook: when the actor spawns, or gains this behaviour.
	spawn: (self: Self) -> (),
	--- Every 8 ms, after timers and before moving actors fly.
	tick: (self: Self, dt: number) -> (),
	--- When the actor is removed, or loses this behaviour.
	removed: (self: Self) -> (),
	--- When the actor has gained a behaviour, by an edit or by `add`. Its name is qualified, as in `"base.Hum"`.
	behaviour_added: (self: Self, behaviour: string) -> (),
	--- When the actor is about to lose a behaviour, by an edit or by `drop`.
	behaviour_dropping: (self: Self, behaviour: string) -> (),
	--- After a reload that changed code or definitions.
	reloaded: (self: Self) -> (),
	--- After an edit has moved or turned its instance, and the actor with it. Add `offset` to the places in `self.state`.
	repositioned: (self: Self, offset: vector) -> (),
	--- On a trigger, when an actor comes into it. One that goes right through in a tick gets `inside` and `leave` at once.
	enter: (self: Self, other: Actor) -> (),
	--- On a trigger, for each actor in it, every tick.
	inside: (self: Self, other: Actor) -> (),
	--- On a trigger, when an actor goes out of it.
	leave: (self: Self, other: Actor) -> (),
	--- When a `MotionComponent` or a rigid body runs into something. It has already bounced.
	hit: (self: Self, hit: Hit) -> (),
	--- On a solid actor, every tick that a `Controller` walks into it or stands on it.
	touched: (self: Self, other: Actor) -> (),
	--- By convention, when a trigger, button or relay sets off its target.
	use: (self: Self, user: Actor?) -> (),
	--- On a gate, when a walker's route leads through it. Answer true if it will let them through, an actor for them to
	--- `operate` first, which may be the gate itself, or false to have them go round.
	passage: (self: Self, walker: Actor) -> (boolean | Actor)?,
	--- On what a gate's `passage` named, 16 times a second while that walker is beside it.
	operate: (self: Self, walker: Actor) -> (),
	--- When its joint has been pulled apart.
	joint_broke: (self: Self) -> (),
	--- On a player, when an action goes down.
	pressed: (self: Self, action: ActionName) -> (),
	--- On a player, when an action comes up.
	released: (self: Self, action: ActionName) -> (),
	--- On a player, when one of their screens sends a request. Treat it as untrusted.
	order: (self: Self, name: string, data: any) -> (),
	--- When a `Controller` jumps.
	jumped: (self: Self) -> (),
	--- When a `Controller` lands, with its downward speed and the floor.
	landed: (self: Self, speed: number, surface: Hit) -> (),
	--- Each time that a `Controller` has walked one stride, with the floor.
	footstep: (self: Self, surface: Hit) -> (),
	--- When the `water_level` of a `Controller` changes.
	immersed: (self: Self, level: number, before: number) -> (),
}

--- The table that a behaviour's hooks are added to.
export type Behaviour = {
	--- Has `world.emit(event, data)` call the hook of that name on every actor with this behaviour. Higher priorities
	--- hear first; the default is 0. Call it at the top level of the script.
	subscribe: (self: any, event: EventName, priority: number?) -> (),
	[string]: (self: Self, ...any) -> ...any,
}

--- What a property takes beyond its default and description.
export type PropOptions = {
	--- The least that a number may be.
	min: number?,
	--- The most that a number may be.
	max: number?,
	--- It is read once, at spawn, so an edit reaches only new actors.
	starting: boolean?,
	--- The key of a map entity that overrides it, if not its own name.
	key: string?,
	--- The choices or flags: a list of names, or names with number codes.
	of: any,
	--- The set of names that its text must be one of.
	names: string?,
	--- The set of names that its text adds to.
	defines: string?,
	--- The words that may stand between braces in its text.
	placeholders: { string }?,
	--- Components and hooks, of which the actor that it names must have one.
	with: (string | { string })?,
}

--- What a field takes beyond its description.
export type FieldOptions = {
	--- It may be nil or false.
	optional: boolean?,
	--- A number may be `math.huge`.
	infinite: boolean?,
	--- The set of names that its text must be one of.
	names: string?,
	--- The set of names that its text adds to.
	defines: string?,
	--- The words that may stand between braces in its text.
	placeholders: { string }?,
	--- Components and hooks, of which the actor that it names must have one.
	with: (string | { string })?,
}

--- Declares a component that XML can name, and returns the table for its hooks. A `predicted` behaviour also runs when one
--- player is stepped alone, where its writes to other actors are dropped. In multiplayer its state is `sent_to`
--- `"nobody"`, to its `"owner"`, to its `"team"`, to the players `"nearby"` (the default) or to `"everyone"`.
--- `brushfire check` calls `check` for each definition that has the behaviour, with the names of its behaviours for each
--- hook; it may return a problem, and the `"Component.property"` that is at fault.
declare function behaviour(
	name: string,
	props: { [string]: any }?,
	options: {
		doc: string?,
		predicted: boolean?,
		sent_to: ("nobody" | "owner" | "team" | "nearby" | "everyone")?,
		check: ((id: DefinitionName, hooks: { [string]: { string } }) -> ...string?)?,
	}?
): Behaviour

--- Declares a command of the console, which `help` lists and Tab completes. It `takes` nothing, `"text"`, a `"number"`,
--- `"actors"` (a name, which arrives as a list of ids) or one of a list of words. `run` also gets the player who typed
--- it, which at a server's console is nil, and what it returns is shown.
declare function command(
	name: string,
	options: { takes: (string | { string })?, doc: string? }?,
	run: (argument: any, player: Actor?) -> ...any
): ()

--- Declares properties. A nil default leaves a property unset.
declare prop: {
	--- A number.
	number: (default: number?, description: string?, options: PropOptions?) -> any,
	--- A whole number.
	integer: (default: number?, description: string?, options: PropOptions?) -> any,
	--- Seconds in Lua and in map entities; `400ms` or `2.5s` in XML, where a bare number is milliseconds.
	duration: (default: number?, description: string?, options: PropOptions?) -> any,
	--- Text.
	string: (default: string?, description: string?, options: PropOptions?) -> any,
	--- True or false.
	boolean: (default: boolean?, description: string?, options: PropOptions?) -> any,
	--- Three numbers.
	vector: (default: vector?, description: string?, options: PropOptions?) -> any,
	--- A colour, with a default such as `"#ff8000"`.
	color: (default: string?, description: string?, options: PropOptions?) -> any,
	--- One of the names in `options.of`.
	choice: (default: string?, description: string?, options: PropOptions) -> any,
	--- Any of the names in `options.of`, read as `{ name = true }`. XML lists them, and a map's key adds up their codes.
	flags: (default: { [string]: boolean }?, description: string?, options: PropOptions) -> any,
	--- The name of an action that some mod declares, or `""` for none.
	action: (default: string?, description: string?, options: PropOptions?) -> any,
	--- The id of an actor definition, checked when the mod loads.
	actor: (default: string?, description: string?, options: PropOptions?) -> any,
	--- The path of a model.
	model: (default: string?, description: string?, options: PropOptions?) -> any,
	--- The path of an image, or the name of a shader.
	texture: (default: string?, description: string?, options: PropOptions?) -> any,
	--- The path of a sound.
	sound: (default: string?, description: string?, options: PropOptions?) -> any,
	--- Any number of such values, with commas between them in XML: `prop.list(prop.sound(nil, "…"))`.
	list: (item: any) -> any,
	--- Properties in a child element, read as `self.props.Group.name`.
	group: (props: { [string]: any }) -> any,
	--- A child element that may repeat, read as a list of tables. A later layer replaces the whole list.
	records: (props: { [string]: any }, description: string?) -> any,
}

--- Declares what mods say to each other, at the top level of a script. `fields` is a table of `name = field.…`.
declare declare: {
	--- A kind of table, which events, messages and type annotations can then name. It may add to the fields of one that
	--- it `extends`. Returns a function that says what is wrong with such a table, or gives nil.
	record: (name: string, fields: any, options: { doc: string?, extends: string? }?) -> (value: any) -> string?,
	--- An event, with its fields or the name of a record. `mutable` lists the fields that a subscriber may change, or is
	--- true for all.
	event: (name: string, fields: any, options: { doc: string?, mutable: any, cancellable: boolean? }?) -> (),
	--- A message, with its arguments in order. `returns` is the field that a hook answers with, and `to` the components
	--- of which an actor must have one to be sent it.
	message: (name: string, fields: any, options: { doc: string?, returns: any, to: any }?) -> (),
	--- A set of names, or more names for one: a list, or names with their descriptions. With `also`, the names of that
	--- other set serve too.
	names: (set: string, names: any, options: { doc: string?, also: string? }?) -> (),
}

--- Declares the fields of a record or an event, and the arguments of a message.
declare field: {
	--- A finite number.
	number: (description: string?, options: FieldOptions?) -> any,
	--- Text.
	string: (description: string?, options: FieldOptions?) -> any,
	--- True or false.
	boolean: (description: string?, options: FieldOptions?) -> any,
	--- A finite vector.
	vector: (description: string?, options: FieldOptions?) -> any,
	--- A handle to an actor.
	actor: (description: string?, options: FieldOptions?) -> any,
	--- A record that has been declared, or a `"Hit"`.
	record: (name: string, description: string?, options: FieldOptions?) -> any,
	--- A list of such values: `field.list(field.actor("…"))`.
	list: (item: any) -> any,
	--- Any value.
	any: (description: string?, options: FieldOptions?) -> any,
}

--- The world, which exists in hooks but not while scripts load.
declare world: {
	--- Spawns an actor and runs its `spawn` hooks. `props` overrides properties: `{ Projectile = { speed = 50 } }`.
	spawn: (
		id: SpawnableName,
		options: {
			position: vector?,
			angles: vector?,
			velocity: vector?,
			owner: Actor?,
			parent: Actor?,
			tag: TagName?,
			name: string?,
			props: any,
		}?
	) -> Actor,
	--- Sweeps a ray or a box. `ignore` is an actor or a list of them.
	trace: (query: { from: vector, to: vector, mins: vector?, maxs: vector?, mask: Mask?, ignore: any }) -> Hit,
	--- Whether a point is in something.
	contains: (point: vector, filling: "solid" | "liquid" | "water" | "slime" | "lava" | "no_drop") -> boolean,
	--- The actors that match, in a fixed order.
	find: (query: Query?) -> { Actor },
	--- The first of those, or nil.
	first: (query: Query?) -> Actor?,
	--- The match whose box is nearest to `from`.
	nearest: (query: Query) -> Actor?,
	--- People and bots, in the order that they joined.
	players: () -> { Actor },
	--- Calls the hook of this name on every subscribed behaviour, then on the screens, and returns `data`. A hook may
	--- change `data`, or set `data.cancelled` so that nobody after it hears. With `only_for`, a player or a list of them,
	--- nobody else's screens hear of it.
	emit: (event: EventName, data: any, options: { only_for: (Actor | { Actor })? }?) -> any,
	--- In a hook, turns down the message that it is answering. No further behaviour gets it, and once the hook has returned
	--- the problem is an error at the sender's line. If no script sent one, it is an error here.
	reject: (problem: string) -> (),
	--- For the rest of the tick, calls `check(data)` after each hook that has `data` as its first argument and may have
	--- changed it. If that returns a problem, it is an error of that hook, and the table's fields are put back.
	guard: (data: { [any]: any }, check: (data: any) -> string?) -> (),
	--- Plays a sound at a position, on an actor, or with neither everywhere. A path that starts with `*` is in the voice
	--- of the actor's model. Nil plays nothing. A `pitch` of 2 is an octave up, `range` is where it falls silent (1330 by
	--- default), and `low_pass` muffles what is above so many hertz. `only_for` is a player or a list of them.
	sound: (
		path: SoundName?,
		options: {
			position: vector?,
			actor: Actor?,
			volume: number?,
			pitch: number?,
			range: number?,
			low_pass: number?,
			only_for: (Actor | { Actor })?,
		}?
	) -> (),
	--- Shows an actor definition for a moment, in the views alone. `direction` is a surface's normal or the way that
	--- particles fly, `to` ends a beam, and with `actor` it rides along, at `tag` of the model. Nil shows nothing.
	effect: (
		id: EffectName?,
		options: { position: vector?, direction: vector?, to: vector?, actor: Actor?, tag: TagName?, color: any }
	) -> (),
	--- The frozen properties of a definition's component, or nil if it lacks that.
	definition: (id: DefinitionName, component: ComponentName) -> any,
	--- The ids of all definitions with a component, in load order, less the abstract ones.
	definitions: (component: ComponentName) -> { DefinitionName },
	--- Whether one player is being stepped alone, so that only `predicted` behaviours run.
	is_predicting: () -> boolean,
	--- Seconds since the map started.
	time: () -> number,
	--- The name of the map or world; nil in empty space.
	map: () -> MapName?,
	--- Starts another map after this tick, with the same rules, people and bots. `data` is plain values with no actor among
	--- them, and arrives as `carried` in that map's `started` event.
	request_map: (name: MapName, data: any) -> (),
	--- Saves the match after this tick, in place of the last save that a script gave this name. A server saves nothing.
	save: (name: string) -> (),
	--- After this tick, opens a save that a script wrote. With no name it is the last that was written or opened, by
	--- anyone; if there is none, the map starts again with what was carried to it.
	load: (name: string?) -> (),
}

--- This mod's own plain values, which are kept between runs and which loading a save does not undo. With a `player`, they
--- are that person's, by their `identity`. Nothing is kept for a bot, and a server's clients have none of it.
declare storage: {
	--- A copy of the value, or nil.
	get: (key: string, player: Actor?) -> any,
	--- Keeps a copy of the value, or with nil removes it.
	set: (key: string, value: any, player: Actor?) -> (),
}

--- Routes for whatever moves as the mode's bots do, or with a `walker` for that one's body. They are derived from the map
--- and a `survey` when they are first used, and lead through any gate.
declare navigation: {
	--- Roughly the seconds from one point to another; nil if there is no way there, or none back.
	travel_time: (from: vector, to: vector, walker: Actor?) -> number?,
	--- The waypoints between two points, or nil. `travel` is how each is reached: `"walk"`, `"jump"`, `"drop"`, `"swim"`,
	--- `"launch"`, `"teleport"`, `"ride"`, `"crouch"` or `"climb"`.
	route: (from: vector, to: vector, walker: Actor?) -> { { position: vector, travel: string } }?,
	--- A safe place that can be reached from this one.
	random_place: (from: vector, walker: Actor?) -> vector?,
	--- The place, a few strides away, that stands for a point's neighbourhood. Routes to these are quick to find again.
	landmark: (point: vector) -> vector?,
	--- Asks for a new `survey`, after the map's features have changed. It is made at most every 5 seconds, and its routes
	--- take over a moment later: up to a few seconds on a large map.
	resurvey: () -> (),
}

--- Makes a vector. Vectors are values with `.x`, `.y`, `.z` and arithmetic; Luau's `vector` library works on them.
declare function vec(x: number, y: number, z: number): vector

--- The vector scaled to length 1. A zero vector stays zero.
declare function unit(v: vector): vector

--- The forward, right and up directions of some angles.
declare function axes(angles: vector): (vector, vector, vector)

--- The angles that face along a direction.
declare function angles_of(direction: vector): vector

--- Turns a vector toward a direction by at most so many degrees, keeping its length.
declare function turn_toward(v: vector, goal: vector, degrees: number): vector

--- Whether a mod is loaded, for optional dependencies.
declare function has_mod(id: string): boolean
