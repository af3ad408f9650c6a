<Actor extends="base:rules/mode">
  <RulesComponent title="Teams" description="Red against blue; the best player wins it for their team" default="true"/>
  <MapEntities gametypes="team, tdm" unless="notteam"/>
  <Teams skins="red, blue"/>
</Actor>
