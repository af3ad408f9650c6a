<Actor extends="rules/mode">
  <RulesComponent title="Deathmatch" description="Everyone for themselves" default="true"/>
  <Match score_limit="30" time_limit="900s"/>
</Actor>
