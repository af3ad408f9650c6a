<Actor>
  <RulesComponent title="Second wind" description="Survive one fatal blow, and run for it" default="true"/>
  <SecondWind/>
</Actor>
