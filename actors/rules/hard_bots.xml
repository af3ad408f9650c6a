<Actor>
  <RulesComponent title="Hard bots" description="They seldom miss"/>
  <Difficulty skill="1.6" reaction="0.5" turn_rate="1.5"/>
</Actor>
