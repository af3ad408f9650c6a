<Actor extends="rules/team_deathmatch">
  <RulesComponent title="Capture the flag" description="Bring the other team's flag to your own"/>
  <MapEntities gametypes="ctf" needs="Flag, SpawnPoint"/>
  <Match score="captures" score_limit="5" time_limit="1200s"/>
  <Teams kill_points="0"/>
  <CaptureTheFlag/>
</Actor>
