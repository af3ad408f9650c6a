-- The Lua API of view scripts: the files named `NAME.view.lua`, which run in each frame of the player's own view. They
-- read the world and never change it. Nothing that they draw or play is sent to anyone else.

--- For a shader in WGSL, by name: numbers, vectors, booleans and colours for its `Params`, and images for its textures.
export type ShaderParams = { [string]: any }

--- A handle to an actor, which a view script can read and pose. Its position and angles are those that it is drawn
--- with. Once it has been removed, only `alive` answers.
declare extern type Actor with
	--- The `self.state` of one of its view behaviours, or a copy of that of one of the logic's. Nil if it lacks that.
	function state(self, behaviour: ComponentName): any
	--- What the logic last asked for with `animate`, and the seconds since.
	function animation(self): (ClipName?, number)
	--- What kind of model it has, if any.
	function model(self): ModelInfo?
	--- Starts a clip of its model, and returns the clip's length. A loop that is playing already goes on, with the new
	--- options. Give `time` to seek, with a `speed` of 0 to stay there.
	function play_clip(self, clip: ClipName, options: ClipOptions?): number?
	--- Fades a layer's clip out.
	function stop_clip(self, options: { layer: number?, fade: number? }?): ()
	--- The clip that a layer is playing, and the seconds into it.
	function playing(self, layer: number?): (ClipName?, number?)
	--- In seconds, or nil if its model has no such clip.
	function clip_length(self, clip: string): number?
	--- For this frame, turns a bone about the model's axes, or with nil the whole model. The parts of an MD3 turn at
	--- `tag_torso`, `tag_head` and `tag_barrel`.
	function turn_bone(self, bone: TagName?, angles: vector): ()
	--- For this frame, hides a surface, or a bone with all that hangs from it. A glTF surface has its material's name.
	function hide_part(self, part: string): ()
	--- For this frame, draws a surface with this image or shader, or with nil all of them.
	function set_material(self, surface: string?, material: ImageName, params: ShaderParams?): ()
	--- For this frame, gives it and what it carries a mark that post effects can pick out. 0 is none.
	function mark(self, mark: number): ()
	--- For this frame, gives a glTF model's shape key this weight, whatever its clips say. 0 is none of it, and 1 all.
	function set_shape_key(self, key: string, weight: number): ()
	--- For this frame, shows this frame of an MD3. A fraction blends toward the next.
	function show_frame(self, frame: number): ()
	--- The position and angles of a tag in the world, in first person if it is drawn there. Nil if it is not drawn. In
	--- `late_frame` these are this frame's, and before that the last frame's.
	function tag(self, tag: TagName): (vector?, vector)
	--- The same from the actor, at its scale, with no clip playing. Nil if it has no such tag.
	function resting_tag(self, tag: string): (vector?, vector)
	--- Where the `NAME_hand` model beside its mesh holds it in a frame, and how many frames that has. Nil if there is none.
	function hand(self, frame: number?): (vector?, vector, number)
end

--- What `actor:model` says.
export type ModelInfo = {
	--- A `figure` is a Quake III player, in three parts.
	kind: "gltf" | "md3" | "figure" | "map",
	--- It has something for `play_clip`.
	has_clips: boolean,
	--- It has a `NAME_barrel` model on its `tag_barrel`.
	has_barrel: boolean,
	--- Its `animation.cfg` says that the legs do not turn apart from the torso.
	fixed_legs: boolean,
	--- Its `animation.cfg` says that the torso does not lean.
	fixed_torso: boolean,
}

--- How a clip plays.
export type ClipOptions = {
	--- From 1 to 8, and 4 by default. Each plays one clip, over the lower ones. `base` uses 1 to 3.
	layer: number?,
	--- 1 by default. Below zero it plays backward.
	speed: number?,
	--- How much it covers the lower layers, from 0 to 1.
	weight: number?,
	--- The seconds into it to start at.
	time: number?,
	--- The seconds that it takes to blend in, and out again: 0.15 by default.
	fade: number?,
	--- It repeats.
	loop: boolean?,
	--- It stays at its end, in place of fading out.
	hold: boolean?,
	--- It moves only this bone and what hangs from it.
	within: TagName?,
}

--- The player's camera. Add to its fields, so that the edits of all mods add up. The aim stays where it is.
export type Camera = {
	--- It starts at the eye.
	position: vector,
	--- Pitch, yaw and roll. They start as the aim.
	angles: vector,
	--- Degrees across a 4:3 picture. It starts as the player's setting times their `fov` modifier. The mouse slows with it.
	fov: number,
	--- Added to the angles, as far as the player's `shake` setting allows.
	shake: vector,
	--- Added to the position in the same way.
	shake_offset: vector,
	--- Set it when the camera leaves the eye. The player's body is then drawn in place of their hands.
	detached: boolean,
	--- How far a detached camera stays from the walls between it and the eye: 6 at first. With 0 it goes through them.
	clearance: number,
	--- Whether the HUD has a crosshair. That of a detached camera is over whatever is aimed at.
	crosshair: boolean,
	--- The player has asked for the third person, and the rules allow it. Read only.
	third_person: boolean,
}

--- Something that hangs from the player's `tag_weapon`, as it is drawn in first person.
export type ViewModel = {
	--- What is held. Read only.
	actor: Actor,
	--- From the camera: x is forward, y left and z up.
	position: vector,
	--- From the camera's.
	angles: vector,
	--- The field of view that it is drawn with. It starts as the camera's.
	fov: number,
	--- The path of the model to draw. It starts as the actor's own.
	mesh: string,
	--- Whether it is drawn.
	visible: boolean,
}

--- The `self` of a hook: one behaviour on one actor.
export type Self = {
	--- The actor that it is on.
	actor: Actor,
	--- Its properties, after XML, map entity and overrides. Frozen.
	props: any,
	--- All that it remembers. It survives reloads, but is not saved, and starts over when the actor comes back into view.
	state: any,
	--- Calls one of its own hooks once, later, with a copy of `data`.
	after: (self: any, seconds: number, hook: string, data: any?) -> (),
	--- Calls one of its own hooks again and again, at most once a frame.
	every: (self: any, seconds: number, hook: string, data: any?) -> (),
	--- Drops its timers that name this hook.
	cancel: (self: any, hook: string) -> (),
	--- Seconds until its next timer with this hook, or nil if there is none.
	time_left: (self: any, hook: string) -> number?,
	--- Switches its `frame` and `late_frame` hooks off or on again, so that it costs nothing while it waits.
	set_ticking: (self: any, on: boolean) -> (),
	[string]: any,
}

--- The hooks that the engine calls, in their order within a frame. Events are heard before `marker`, and timers after it.
export type Hooks = {
	--- When the view loses the actor, which may be gone by then, or the actor loses this behaviour.
	removed: (self: Self) -> (),
	--- Once, before any other hook: when the view gets the actor, or the actor gains this behaviour.
	spawn: (self: Self) -> (),
	--- After a reload.
	reloaded: (self: Self) -> (),
	--- After `spawn` and `reloaded`, and whenever the actor's `MeshRenderComponent` changes.
	model_changed: (self: Self, model: ModelInfo?) -> (),
	--- After that, and whenever the logic calls `animate` on the actor or on its carrier.
	animated: (self: Self) -> (),
	--- When a clip of the actor's model passes a `<Marker>`.
	marker: (self: Self, name: MarkerName, clip: ClipName) -> (),
	--- In each frame, with the actor's seconds since the last. Those are 0 in a pause.
	frame: (self: Self, dt: number) -> (),
	--- On the player, and then on all that they carry, unless the camera is free or the logic has set it.
	camera: (self: Self, camera: Camera, dt: number) -> (),
	--- For each thing that is drawn in first person: on the player, and then on that thing.
	view_model: (self: Self, model: ViewModel, dt: number) -> (),
	--- In each frame, once the camera and the models are in place. Draw from tags here.
	late_frame: (self: Self, dt: number) -> (),
}

--- The table that a behaviour's hooks are added to.
export type Behaviour = {
	--- Has each `world.emit(event, data)` of the logic's call the hook of that name, once, in the next frame. Higher
	--- priorities hear first. An actor in the data may be gone by then.
	subscribe: (self: any, event: EventName, priority: number?) -> (),
	[string]: (self: Self, ...any) -> ...any,
}

--- Declares a component that XML can name, and returns the table for its hooks. An `implied` one also runs where XML does
--- not name it, with its default properties: on the view's own `"player"`, or on every actor with a `"model"`.
declare function behaviour(
	name: string,
	props: { [string]: any }?,
	options: { doc: string?, implied: ("player" | "model")? }?
): Behaviour

--- Adds to the world. Decals and particles last for their `life`, and the rest for this frame. A `color` is white, and
--- a `texture` a soft glow, unless given.
declare draw: {
	--- A straight band that faces the camera. Its texture repeats every `tile` units.
	beam: (options: { from: vector, to: vector, width: number?, color: any, texture: ImageName?, tile: number? }) -> (),
	--- A band through several points. With `fade`, it vanishes toward the first.
	trail: (options: { points: { vector }, width: number?, color: any, texture: ImageName?, fade: boolean? }) -> (),
	--- A picture that faces the camera.
	sprite: (options: { position: vector, size: number?, color: any, texture: ImageName?, roll: number? }) -> (),
	--- A model.
	mesh: (options: { mesh: string, position: vector, angles: vector?, scale: number?, color: any, material: ImageName?, params: ShaderParams? }) -> (),
	--- Text over a point, the same size at any distance, unless the level hides that point.
	text: (options: { text: string, position: vector, size: number?, color: any, through_walls: boolean? }) -> (),
	--- A point light, or with a `direction` a spot light whose `cone` is so many degrees wide.
	light: (options: { position: vector, radius: number?, color: any, direction: vector?, cone: number?, shadows: boolean? }) -> (),
	--- Runs a shader's `effect` over this frame's picture, beneath the HUD.
	post_effect: (path: ImageName, params: ShaderParams?) -> (),
	--- Sets numbers of a shader for this frame wherever it is used, as on a wall.
	shader_params: (path: ImageName, params: ShaderParams) -> (),
	--- Draws the world from another place, and returns the name of that picture: `*camera/` and then `name`. With no
	--- `width` it is shaped like the player's own view. What is behind the clip plane is left out.
	camera: (name: string, options: { position: vector, angles: vector?, fov: number?, width: number?, height: number?, clip_position: vector?, clip_normal: vector? }) -> string,
	--- The player's setting: `low`, `medium` or `high`.
	quality: () -> string,
	--- A mark on the level.
	decal: (
		options: {
			texture: ImageName,
			position: vector,
			normal: vector,
			radius: number?,
			life: number?,
			color: any,
			roll: number?,
		}
	) -> (),
	--- A burst of `count` particles, or of one. The options are those of a `ParticleEffectRenderComponent`, and
	--- `velocity` is added to each particle's own.
	particles: (
		options: {
			position: vector,
			direction: vector?,
			velocity: vector?,
			count: number?,
			life: number?,
			speed: number?,
			spread: number?,
			gravity: number?,
			drag: number?,
			size: number?,
			grow: number?,
			color: any,
			texture: ImageName?,
			mesh: string?,
			spin: number?,
			bounce: number?,
			bounce_sound: SoundName?,
		}
	) -> (),
}

--- Changes the sounds that `world.sound` has started. A handle that is nil, or whose sound is over, does nothing.
declare sound: {
	--- Changes what is given, over `fade` seconds.
	set: (
		handle: number?,
		options: { position: vector?, volume: number?, pitch: number?, range: number?, low_pass: number?, fade: number? }
	) -> (),
	--- Ends it, after fading out for so many seconds.
	stop: (handle: number?, fade: number?) -> (),
	--- For this frame, colours all the sounds of the world. `reverb` is how loud the echo is, `size` how long it lasts, and
	--- `damping` how dull it is, each from 0 to 1. Of several `low_pass` frequencies, the lowest counts.
	room: (options: { reverb: number?, size: number?, damping: number?, low_pass: number? }) -> (),
}

--- The picture. The camera is this frame's from `view_model` on, and before that the last frame's.
declare view: {
	--- The camera's position, angles and field of view.
	camera: () -> (vector, vector, number),
	--- The start and the direction of the ray through a point of the picture, from (0, 0) at the top left to (1, 1).
	ray: (x: number, y: number) -> (vector, vector),
	--- Whether the camera is in the eyes of this actor, or of its carrier.
	is_first_person: (actor: Actor) -> boolean,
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

--- The logic, as far as this view knows it.
declare world: {
	--- The person at this view.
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
	--- Sweeps a ray or a box. `ignore` is an actor or a list of them.
	trace: (query: { from: vector, to: vector, mins: vector?, maxs: vector?, mask: Mask?, ignore: any }) -> Hit,
	--- Whether a point is in something.
	contains: (point: vector, filling: "solid" | "liquid" | "water" | "slime" | "lava" | "no_drop") -> boolean,
	--- Plays a sound as the logic does, and returns a handle for `sound.set` and `sound.stop`. It takes `fade` seconds to
	--- reach its volume. A `loop` plays until it is stopped, or its behaviour is removed. Nil plays nothing.
	sound: (
		path: SoundName?,
		options: {
			position: vector?,
			actor: Actor?,
			volume: number?,
			pitch: number?,
			range: number?,
			low_pass: number?,
			loop: boolean?,
			fade: number?,
		}?
	) -> number?,
	--- Shows an effect, as the logic does.
	effect: (
		id: EffectName?,
		options: { position: vector?, direction: vector?, to: vector?, actor: Actor?, tag: TagName?, color: any }
	) -> (),
}
