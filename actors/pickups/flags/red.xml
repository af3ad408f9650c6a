<Actor type="Flag" classname="team_CTF_redflag">
  <PhysicsComponent Shape="Trigger">
    <RigidBodyTransform Scale="40 40 60"/>
  </PhysicsComponent>
  <MeshRenderComponent Mesh="models/brushfire/flag_red.md3"/>
  <LightRenderComponent Color="#ff4030"/>
  <Flag owners="red"/>
</Actor>
