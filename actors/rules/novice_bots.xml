<Actor>
  <RulesComponent title="Novice bots" description="They are slow to see you, and mostly miss"/>
  <Difficulty skill="0" reaction="4" turn_rate="0.25"/>
</Actor>
