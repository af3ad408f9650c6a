<Actor extends="rules/mode">
  <RulesComponent title="Duel" description="One against one, and the winner stays on"/>
  <MapEntities gametypes="tournament, tourney"/>
  <Match score_limit="10" time_limit="600s"/>
  <Duel/>
</Actor>
