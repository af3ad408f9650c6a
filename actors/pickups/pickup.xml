<!-- What every item on the floor has in common. -->
<Actor type="Pickup" abstract="true">
  <PhysicsComponent Shape="Trigger">
    <RigidBodyTransform Scale="30 30 30"/>
  </PhysicsComponent>
  <MeshRenderComponent>
    <Animator type="rotate straight"/>
  </MeshRenderComponent>
  <Pickup/>
</Actor>
