<!-- Maps made for team games often have no other. -->
<Actor extends="targets/spawn_point"
  classname="team_CTF_redplayer team_CTF_blueplayer team_CTF_redspawn team_CTF_bluespawn">
  <SpawnPoint fallback="true"/>
</Actor>
