--!strict
local BestTime = behaviour(
	"BestTime",
	{},
	{ doc = "Keeps the quickest run through the episode, from one game to the next." }
)
BestTime:subscribe("campaign_ended")

function BestTime:campaign_ended(event: CampaignEndedEvent)
	self.state.best = math.min(storage.get("best_time") or math.huge, event.time)
	storage.set("best_time", self.state.best)
end
