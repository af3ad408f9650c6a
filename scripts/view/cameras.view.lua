--!strict
-- The zoom, and the cameras that are not simply the player's eye.

local ease = require("./ease")

local Zoom = behaviour("Zoom", {
	time = prop.duration(0.05, "In which it gets most of the way"),
}, { doc = "Eases the changes that the player's `fov` modifier makes.", implied = "player" })

function Zoom:camera(camera: Camera, dt: number)
	local wanted = math.max(self.actor:modifier("fov"), 0.001)
	self.state.shown = ease.toward(self.state.shown or wanted, wanted, self.props.time, dt)
	camera.fov *= self.state.shown / wanted
end

local function pull_back(camera: Camera, offset: vector)
	local forward, right, up = axes(camera.angles)
	camera.position += forward * offset.x - right * offset.y + up * offset.z
	camera.detached = true
end

local ChaseCamera = behaviour("ChaseCamera", {
	offset = prop.vector(vec(-96, 0, 18), "From the eye: forward, left and up"),
	always = prop.boolean(false, "The player need not ask for it"),
}, { doc = "The third-person camera.", implied = "player" })

function ChaseCamera:camera(camera: Camera)
	if camera.third_person or self.props.always then
		pull_back(camera, self.props.offset)
	end
end

local DeathCamera = behaviour("DeathCamera", {
	roll = prop.number(30, "Degrees that the view falls to the side"),
	offset = prop.vector(vector.zero, "Where it pulls back to, to show the body: forward, left and up"),
	time = prop.duration(0.2, "In which it gets most of the way"),
}, { doc = "The camera of a player who has died.", implied = "player" })

function DeathCamera:camera(camera: Camera, dt: number)
	local state, props = self.state, self.props
	state.share = if self.actor.movement == "dead" then ease.toward(state.share or 0, 1, props.time, dt) else nil
	if state.share and not camera.detached then
		camera.angles += vec(0, 0, props.roll * state.share)
		if props.offset ~= vector.zero then
			pull_back(camera, props.offset * state.share)
		end
	end
end
