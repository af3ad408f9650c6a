--!strict

local Obstacle = behaviour("Obstacle", {}, { doc = "Tells navigation that this solid actor stays where it is." })

Obstacle:subscribe("survey")

function Obstacle:survey(survey: Survey)
	table.insert(survey.features, { actor = self.actor, kind = "solid" } :: Feature)
end
