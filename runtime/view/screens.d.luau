-- The Lua API of screens: the scripts under `scripts/screens/`, which run in the player's own view. The canvas is 720
-- units high and at least 960 wide whatever the window, with (0, 0) at the top left.

--- `"#ff8000"`, `"#ff8000c0"`, or a table of parts from 0 to 1 such as a colour property gives.
export type Color = string | { r: number, g: number, b: number, a: number? }

--- How a `Controller` moves.
export type Movement = "walk" | "fly" | "noclip" | "dead" | "frozen"

--- What an actor can stand in.
export type Liquid = "water" | "slime" | "lava"

--- A handle to an actor of the logic. Screens can read it, and never change it. Once it has been removed, only `alive`
--- answers.
declare extern type Actor with
	--- False for good once it has been removed.
	alive: boolean
	--- Where it is: for a screen as of the last tick, and for a view script as it is drawn.
	position: vector
	--- In units a second.
	velocity: vector
	--- Pitch, yaw and roll in degrees; for a player, where they look.
	angles: vector
	--- How fast a rigid body turns about each axis, in degrees a second.
	spin: vector
	--- Whether it is drawn.
	visible: boolean
	--- Whether its shape is in the world.
	collides: boolean
	--- Who is behind it.
	owner: Actor?
	--- A player's name, or a map entity's `targetname`.
	name: string?
	--- How a `Controller` moves.
	movement: Movement?
	--- The id of its definition.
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
	--- The lowest corner of its box, in the world.
	mins: vector
	--- The highest corner of that box.
	maxs: vector
	--- In kilograms, if it is a rigid body and the match is not on a server.
	mass: number?
	--- Whether it stands on something, or has come to rest.
	on_ground: boolean
	--- Whether it is on a ladder.
	climbing: boolean
	--- The actor that it rides.
	vehicle: Actor?
	--- Its team, unless the rules keep that from this player.
	team: string?
	--- The actor that it stands on; nil in the air and on the map itself.
	ground: Actor?
	--- Whether it is crouching.
	crouched: boolean
	--- 0 when dry; 1, 2 or 3 with liquid over the feet, the waist or the eyes.
	water_level: number
	--- What it stands in, if anything.
	liquid: Liquid?
	--- Whether it is one of `world.players()`.
	is_player: boolean
	--- Whether a script steers it.
	is_bot: boolean
	--- Always nil: only a server's logic knows who its players are.
	identity: string?

	--- Whether it has this component.
	function has(self, component: ComponentName): boolean
	--- Whether it is of the definition with this full id, or of one that extends it.
	function is(self, id: DefinitionName): boolean
	--- The properties of one of its components, or nil if it lacks that.
	function props(self, component: ComponentName): any
	--- A copy of the `self.state` of one of its behaviours, or nil if it lacks that.
	function state(self, behaviour: ComponentName): any
	--- The actors attached to it, or only those with a component.
	function children(self, component: ComponentName?): { Actor }
	--- The product of the factors on a figure: 1 if there are none.
	function modifier(self, figure: FigureName): number
	--- One of its named counts, such as its score.
	function tally(self, name: TallyName): number
end

--- A key, a button or a movement of the pointer.
export type InputEvent = {
	--- The pointer moves only while a modal screen shows.
	kind: "press" | "release" | "move",
	--- Such as `"W"`, `"Escape"`, `"Mouse1"` or `"WheelUp"`; empty for a move. While a modal screen shows, a gamepad's
	--- buttons come as the keys that work a menu, and pasted text as `"Paste"`. Start is always `"Escape"`.
	key: string,
	--- What was really pressed, such as `"PadA"`: the name to bind.
	button: string,
	--- What the key types, if anything. A paste brings a whole line.
	text: string?,
	--- The key is being held down, and this is not its first press.
	repeated: boolean,
	--- True for each action that the key is bound to.
	actions: { [string]: boolean },
	--- Where the pointer is, from the left.
	x: number,
	--- Where the pointer is, from the top.
	y: number,
}

--- The `self` of a hook.
export type Self = {
	--- All that it remembers: a tree of booleans, numbers, strings, vectors and actors. It survives reloads.
	state: any,
}

--- The hooks that the engine calls. Any other method is called by each `world.emit` of its name, with that one's data,
--- whether or not the screen is showing.
export type Hooks = {
	--- Every frame while it shows. A widget draws from (0, 0) and returns its width and height, or nothing to take no room.
	draw: (self: Self) -> (number?, number?),
	--- On the showing screens, from the top down. True keeps the event from those below and from the player's controls.
	input: (self: Self, event: InputEvent) -> boolean?,
	--- After `ui.show`, with its data.
	shown: (self: Self, data: any) -> (),
	--- After `ui.hide`.
	hidden: (self: Self) -> (),
}

--- How a screen behaves.
export type ScreenOptions = {
	--- Higher is drawn later and gets input sooner; of equals, the last shown. The HUD is at 0 and the menus at 100.
	z: number?,
	--- It shows from the start.
	visible: boolean?,
	--- While it shows, the mouse is a pointer and no input gets past it.
	modal: boolean?,
	--- While it shows, the match stands still, unless it is on a server.
	pauses: boolean?,
	--- The full name of a screen that it takes the place of, such as `"base:scoreboard"`.
	replaces: string?,
}

--- Where a widget goes.
export type WidgetOptions = {
	--- The name of a slot that some screen opens with `ui.slot`. The default is the widget's own name, which is the slot
	--- that the HUD opens for a held weapon whose `widget` names it.
	slot: SlotName?,
	--- Lower comes first in the slot. The default is 0.
	order: number?,
	--- The full name of a widget that it takes the place of, such as `"base:crosshair"`.
	replaces: string?,
}

--- Declares a screen, and returns the table for its hooks.
declare function screen(name: string, options: ScreenOptions?): { [string]: any }

--- Declares a piece of the HUD that goes in a named slot, and returns the table for its hooks.
declare function widget(name: string, options: WidgetOptions?): { [string]: any }

--- A point of a box.
export type Anchor = "top_left" | "top" | "top_right" | "left" | "center" | "right" | "bottom_left" | "bottom" | "bottom_right"

--- A side of a box.
export type Side = "up" | "down" | "left" | "right"

--- How text is set. Places and sizes are in canvas units.
export type TextOptions = {
	--- From the left.
	x: number?,
	--- From the top.
	y: number?,
	--- Which point of it is at x and y: the top left by default.
	anchor: Anchor?,
	--- The height of the font; 18 by default.
	size: number?,
	--- `"regular"` (the default), `"bold"`, `"mono"`, or the name of a file in a mod's `fonts/`, less its extension.
	font: string?,
	--- White by default.
	color: Color?,
	--- Multiplies its opacity.
	alpha: number?,
	--- Puts a dark copy behind it, to be read over any picture.
	shadow: boolean?,
	--- The width that it wraps at.
	width: number?,
	--- The most lines; the rest becomes an ellipsis.
	lines: number?,
}

--- Drawing, which works in `draw` hooks, and the stack of screens. `anchor`, `color` and `alpha` are as for text.
declare ui: {
	--- A text in the player's language. It is the id of a message, or English with a `{name}` for each of the values.
	translate: (text: TranslationName, values: { [string]: any }?) -> string,
	--- The width and height of the canvas.
	size: () -> (number, number),
	--- Where the pointer is.
	pointer: () -> (number, number),
	--- Where a point of the world is on the canvas; nil if it is behind the camera.
	project: (point: vector) -> (number?, number?),
	--- Where the crosshair belongs on the canvas: the middle, or over what is aimed at. Nil if the camera has none.
	crosshair: () -> (number?, number?),
	--- Draws text, sharp at any size, and returns its width and height.
	text: (text: string, options: TextOptions?) -> (number, number),
	--- The width and height that `ui.text` would give.
	measure: (text: string, options: TextOptions?) -> (number, number),
	--- Draws a rectangle. `radius` rounds it, `outline` draws only an edge so thick, `slant` leans its top so far to the
	--- right, and `fade` makes it vanish toward that side.
	rect: (
		options: {
			x: number?,
			y: number?,
			w: number,
			h: number,
			anchor: Anchor?,
			color: Color?,
			alpha: number?,
			radius: number?,
			outline: number?,
			slant: number?,
			fade: Side?,
		}
	) -> (),
	--- Draws a disc about x and y, or with `outline` a ring so thick.
	circle: (options: { x: number?, y: number?, radius: number, color: Color?, alpha: number?, outline: number? }) -> (),
	--- Draws a straight line.
	line: (
		options: { x: number?, y: number?, to_x: number?, to_y: number?, width: number?, color: Color?, alpha: number? }
	) -> (),
	--- Draws an image, or a shader's main image, tinted by `color`. Returns false, drawing nothing, if there is none.
	image: (
		name: ImageName,
		options: { x: number?, y: number?, w: number, h: number, anchor: Anchor?, color: Color?, alpha: number? }
	) -> boolean,
	--- Has the widgets of this slot drawn once the hook returns: the first with its `anchor` at x and y, and the others
	--- after it toward `grow`, `gap` apart. With `required`, a slot that no
	--- widget goes in is a warning.
	slot: (
		name: SlotName,
		options: { x: number?, y: number?, anchor: Anchor?, grow: Side?, gap: number?, required: boolean? }?
	) -> (),
	--- Shows a screen once the hook returns, and calls its `shown` with a copy of `data`. A bare name is the mod's own
	--- screen, or else another mod's.
	show: (name: ScreenName, data: any?) -> (),
	--- Hides a screen once the hook returns.
	hide: (name: ScreenName) -> (),
	--- Whether a screen is showing.
	is_shown: (name: ScreenName) -> boolean,
	--- Whether any modal screen is showing.
	is_modal: () -> boolean,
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

--- The logic, as far as screens can see it.
declare world: {
	--- The person at this screen.
	player: () -> Actor?,
	--- People and bots, in the order that they joined.
	players: () -> { Actor },
	--- The actors that match, in a fixed order.
	find: (query: Query?) -> { Actor },
	--- The first of those, or nil.
	first: (query: Query?) -> Actor?,
	--- The match whose box is nearest to `from`.
	nearest: (query: Query) -> Actor?,
	--- The properties of a definition's component, or nil if it lacks that.
	definition: (id: DefinitionName, component: ComponentName) -> any,
	--- Seconds since the map started. It stands still in a pause.
	time: () -> number,
	--- The name of the map or world; nil in empty space.
	map: () -> MapName?,
	--- Has the logic call the hook `order(name, data)` on the player, in the next tick.
	order: (name: string, data: any?) -> (),
}

--- An action and its keys.
export type Binding = {
	--- Its name, as in `mod.xml`.
	action: string,
	--- Its name for players.
	title: string,
	--- The keys and buttons that set it off.
	keys: { string },
}

--- A mode or a mutator.
export type Rules = {
	--- The id of its actor.
	id: string,
	--- Its name for players.
	title: string,
	--- A line about it.
	description: string?,
}

--- How a match is set up.
export type Match = {
	--- One of `app.maps()`.
	map: string?,
	--- The id of the mode; nil for the mods' default.
	mode: string?,
	--- The ids of the mutators; nil for those that are on by default.
	mutators: { string }?,
	--- How many bots join.
	bots: number?,
}

--- A server that the player is on.
export type Connection = {
	--- As the player gave it. For a host, where others on the local network reach it.
	address: string,
	--- The same with the server's key, for a friend.
	invite: string,
	--- The invite from outside, while the router's port is open.
	internet_invite: string?,
	--- For a host: how it stands with the router's port.
	port: ("closed" | "opening" | "open" | "failed")?,
	--- Why that failed.
	port_problem: string?,
	--- It is the player's own.
	hosting: boolean,
	--- Seconds to it and back.
	round_trip: number,
}

--- A mod that is built in, named on the command line, or installed.
export type Mod = {
	--- From its `mod.xml`.
	id: string,
	--- Its name for players.
	name: string,
	--- Such as `"1.2.0"`.
	version: string,
	--- From its `mod.xml`; may be empty.
	description: string,
	--- It is in the player's mods folder, so it can be switched and removed.
	installed: boolean,
	--- It is switched on.
	enabled: boolean,
	--- Why it does not run though it is switched on.
	problem: string?,
}

--- A server to join.
export type Server = {
	--- For `app.join`.
	invite: string,
	--- Without the key.
	address: string,
	--- What it plays, or played at the last visit.
	map: string,
	--- It has answered on the local network. Otherwise the player was on it lately.
	nearby: boolean,
	--- How many are on a nearby one.
	players: number?,
	--- Whether a nearby one needs a password.
	password: boolean?,
}

--- A site that lists mods.
export type Index = {
	--- Of its folder.
	address: string,
	--- It is unread until `app.read_index`.
	state: "unread" | "reading" | "read" | "failed",
	--- Why it failed.
	problem: string?,
}

--- The newest version of a mod that can be installed.
export type Offer = {
	--- From its `mod.xml`.
	id: string,
	--- Its name for players.
	name: string,
	--- Such as `"1.2.0"`.
	version: string,
	--- May be empty.
	description: string,
	--- May be empty.
	author: string,
	--- May be empty.
	license: string,
	--- A web address.
	homepage: string?,
	--- Of the download, such as `"1.2 MB"`.
	size: string?,
	--- The address of its index, or `"examples"`.
	source: string,
	--- For `ui.image`, which sends for it and draws it once it has arrived.
	picture: string?,
	--- The version that the player has.
	installed: string?,
	--- That is older, and came from this index.
	is_update: boolean,
}

--- One of `app.saves`.
export type SaveEntry = {
	--- For `app.load`.
	id: string,
	--- What it was called.
	name: string,
	--- Seconds since it was written.
	age: number,
	--- A script wrote it.
	automatic: boolean,
	--- For `ui.image`: what the player saw, 4 wide and 3 high.
	picture: string?,
}

--- The application.
declare app: {
	--- Real seconds since the program started, for animations. It runs on in a pause.
	time: () -> number,
	--- Frames a second, over the last half second.
	frame_rate: () -> number,
	--- Whether the camera is in the player's eyes.
	first_person: () -> boolean,
	--- Whether a key of this action is down.
	holding: (action: ActionName) -> boolean,
	--- The value of a setting, or nil if there is none of that name.
	setting: (name: string) -> any,
	--- Changes a setting, and saves it. Nil restores its default. A mod may add its own, named like `"radar.size"`.
	--- On a server or in a replay it lasts for the visit, unless the player agrees to keep it.
	set: (name: string, value: any) -> (),
	--- The actions, built in and from the mods, with their keys.
	bindings: () -> { Binding },
	--- Gives an action these keys in place of its own.
	bind: (action: string, keys: { string }) -> (),
	--- The names of all worlds and maps, sorted.
	maps: () -> { string },
	--- The game modes.
	modes: () -> { Rules },
	--- The mutators.
	mutators: () -> { Rules },
	--- The match that is running.
	match: () -> Match,
	--- Starts a new match. On a server only its host can.
	start: (match: Match) -> (),
	--- Whether the title screen is due: the program was started with no command, and no match has been picked.
	at_title: () -> boolean,
	--- What is being played: an `exported` game by its `title`, or Brushfire. `tools` is whether the developer's keys work,
	--- `backdrop` the image that `<Game>` names for the title screen, and `start` the match that it starts with.
	game: () -> { title: string, exported: boolean, tools: boolean, backdrop: string?, start: Match },
	--- The saves, newest first. A server's screens get none.
	saves: () -> { SaveEntry },
	--- In an `input` hook, for a press: saves the match under this name, or with a number after it if that is taken.
	save: (name: string) -> (),
	--- In an `input` hook, for a press: opens a save by its `id`.
	load: (id: string) -> (),
	--- The codes of the languages that the mods in play have messages in. The setting `language` picks one.
	languages: () -> { string },
	--- Asks the player whether to start a match as a server. By default it listens on port 27970 of every network, and
	--- takes 32 `players`. With `open_port`, it asks the router to let the internet in.
	host: (match: Match, options: { address: string?, password: string?, players: number?, open_port: boolean? }?) -> (),
	--- Asks the player whether to join the server with this invite or address.
	join: (invite: string, password: string?) -> (),
	--- The games found on the local network, and then the recent ones. A server's or a replay's screens get none.
	servers: () -> { Server },
	--- Looks for games on the local network, until no modal screen shows. Only in `input`, for a press.
	find_servers: () -> (),
	--- Whether it is looking.
	finding_servers: () -> boolean,
	--- Puts the server's invite on the clipboard, or its `internet_invite`. Only in `input`, for a press.
	copy_invite: (for_internet: boolean?) -> (),
	--- Leaves the server, and stops it if it is the player's own.
	leave: () -> (),
	--- The server that the player is on, if any.
	connection: () -> Connection?,
	--- The mods.
	mods: () -> { Mod },
	--- Asks the player whether to switch an installed mod on or off.
	enable_mod: (id: string, enabled: boolean) -> (),
	--- Asks the player whether to remove an installed mod.
	remove_mod: (id: string) -> (),
	--- Asks the player whether to install the folder or archive at this path or web address. Returns what is wrong with an
	--- address, if anything.
	install_mod: (path: string) -> string?,
	--- The player's indexes. A server's or a replay's screens get none, and no offers.
	indexes: () -> { Index },
	--- Asks the player whether to contact an index, or with no address all of theirs. One that answers is remembered.
	--- Returns what is wrong with the address, if anything.
	read_index: (address: string?) -> string?,
	--- Asks the player whether to forget an index. Returns the same.
	forget_index: (address: string) -> string?,
	--- The mods of the indexes that have been read, and then the examples: up to 100 of each that have all these words.
	offered_mods: (search: string?) -> { Offer },
	--- Asks the player whether to install or update an offered mod, with what it requires.
	fetch_mod: (id: string, source: string) -> (),
	--- Asks the player whether to update all mods from the indexes that have been read.
	update_mods: () -> (),
	--- Plays a sound for this player alone, from no side.
	sound: (path: SoundName, volume: number?) -> (),
	--- Ends the program.
	quit: () -> (),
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
