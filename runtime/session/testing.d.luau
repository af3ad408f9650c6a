-- What a mod's `tests/*.lua` can use, beyond the API of the logic.

--- A test's hold on the engine. Each test starts in empty space under the default mode. A script error fails it.
export type Test = {
	--- Starts a map or world, or with nil empty space. Giving `mutators` turns off those that are on by default.
	load_map: (
		t: any,
		map: string?,
		options: { entities: boolean?, mode: string?, mutators: { string }?, seed: number? }?
	) -> (),
	--- Joins a player: exactly at `position` and at rest, or without one wherever the mode puts them.
	add_player: (
		t: any,
		options: { position: vector?, yaw: number?, pitch: number?, name: string?, bot: boolean? }?
	) -> any,
	--- Sets controls, which hold until changed: `forward`, `right` and `up` from -1 to 1, `yaw`, `pitch`, and any action.
	input: (t: any, player: any, controls: { [string]: any }) -> (),
	--- Sends the player a request as a screen would, for the next tick.
	order: (t: any, player: any, name: string, data: any) -> (),
	--- Runs so many ticks of 8 ms, or one.
	tick: (t: any, count: number?) -> (),
	--- Runs for so many seconds.
	wait: (t: any, seconds: number) -> (),
	--- Runs until a condition holds, and returns the seconds that it took. It fails after `seconds`, or 10.
	wait_until: (t: any, condition: () -> any, seconds: number?) -> number,
	--- Copies the world out and back in, as a reload or a save does. Fetch state tables again afterwards.
	save_and_restore: (t: any) -> (),
	--- The paths of the sounds played since the last call, by the logic and by the view scripts that have run.
	sounds: (t: any) -> { string },
	--- The ids of the effects shown since the last call.
	effects: (t: any) -> { string },
	--- The data of each event of this name that was emitted, and not cancelled, since the last call.
	emitted: (t: any, event: EventName) -> { any },
	--- Runs one frame of a player's view as `camera` does, and returns the text that it wrote, in order.
	draw: (t: any, player: any) -> { string },
	--- Has a player's view hear the events so far and run one frame of 16 ms, with no GPU. The logic stands still.
	camera: (t: any, player: any) -> { position: vector, angles: vector, fov: number },
	--- The same with the real renderer. `brushfire test --pictures DIR` keeps the picture as `DIR/name.png`.
	picture: (t: any, player: any, name: string) -> { position: vector, angles: vector, fov: number },
	--- The messages of the script errors so far, which then no longer fail the test.
	errors: (t: any) -> { string },
	--- Fails unless the condition holds.
	ok: (t: any, condition: any, note: string?) -> (),
	--- Fails unless the two are equal. Tables are compared by their contents.
	equal: (t: any, found: any, wanted: any, note: string?) -> (),
	--- Fails unless two numbers, or two vectors, are within so much of each other, or within 0.001.
	near: (t: any, found: any, wanted: any, within: number?, note: string?) -> (),
	--- Fails unless the function raises an error, with this text in it if given.
	fails: (t: any, attempt: () -> (), text: string?) -> (),
}

--- Declares a test.
declare function test(name: string, body: (t: Test) -> ()): ()
