<Actor extends="rules/mode">
  <RulesComponent title="Team deathmatch" description="Red against blue"/>
  <MapEntities gametypes="team" unless="notteam"/>
  <Match score_limit="50" time_limit="900s"/>
  <Teams friendly_fire="0">
    <Team name="red" title="Red" color="#ff4a3d" skin="red" spawn_points="team_CTF_redplayer, team_CTF_redspawn"/>
    <Team name="blue" title="Blue" color="#4a90ff" skin="blue" spawn_points="team_CTF_blueplayer, team_CTF_bluespawn"/>
  </Teams>
</Actor>
