<!-- The mode that the game starts in. -->
<Actor extends="base:rules/campaign">
  <RulesComponent title="Cold Forge" default="true"/>
  <BestTime/>
</Actor>
