<Actor>
  <RulesComponent title="Easy bots" description="They give you time to aim"/>
  <Difficulty skill="0.4" reaction="2" turn_rate="0.5"/>
</Actor>
